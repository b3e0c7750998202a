// Starts Swagger UI, which its bundle has put on the window.

/** @type {(settings: {url: string, dom_id: string, deepLinking: boolean, tryItOutEnabled: boolean, validatorUrl: null}) => void} */
const start = Reflect.get(window, "SwaggerUIBundle");

start({ url: "openapi.yaml", dom_id: "#reference", deepLinking: true, tryItOutEnabled: true, validatorUrl: null });

// Starts Swagger UI, which its bundle has put on the window.

/** @typedef {{get: (key: string) => unknown}} Schema */
/** @typedef {(schema: Schema, mediaType: string | false, ...rest: unknown[]) => unknown} Sampler */
/** @typedef {{afterLoad: (system: {fn: {getSampleSchema: Sampler}}) => void}} Extension */

/**
 * Leaves a form's fields blank. Swagger UI would fill each with a sample, such as a `predictor` called "string", and send it.
 * @returns {Extension}
 */
function blankForms() {
  return {
    afterLoad({ fn }) {
      const sample = fn.getSampleSchema;
      fn.getSampleSchema = (schema, mediaType, ...rest) => {
        const isField = mediaType === false && typeof schema.get === "function";
        if (!isField) return sample(schema, mediaType, ...rest);
        return schema.get("type") === "array" ? [] : "";
      };
    },
  };
}

/** @type {(settings: {url: string, dom_id: string, deepLinking: boolean, tryItOutEnabled: boolean, validatorUrl: null, plugins: (() => Extension)[]}) => void} */
const start = Reflect.get(window, "SwaggerUIBundle");

start({
  url: "openapi.yaml",
  dom_id: "#reference",
  deepLinking: true,
  tryItOutEnabled: true,
  validatorUrl: null,
  plugins: [blankForms],
});

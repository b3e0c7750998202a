// Shows a fit: its verdict, plots and table. The server keeps nothing, so what was not in the reply is got by fitting
// again, which with the same seed gives the same draws.

import { send, svg, watch } from "./api.js";
import { CurlBox } from "./curl.js";
import { button, download, element, labelled, row, tabs } from "./dom.js";
import { summaryTable, toPlace, warningNotes } from "./figures.js";
import { Picture } from "./picture.js";
import { Runner } from "./progress.js";

/** @import { Form, Json } from "./api.js" */
/** @import { Fit, Plot } from "./replies.js" */

/** @typedef {{path: string, form: Form}} FitCall */

/** @param {Form} form */
export const chainsOf = (form) => Number(form.chains ?? 4);

const titles = new Map([
  ["series", "Series"],
  ["mixture", "Components"],
  ["curve", "Fitted curve"],
  ["derived", "Answers"],
  ["forest", "Intervals"],
  ["trace", "Traces"],
  ["rank", "Ranks"],
  ["checks", "Predictive check"],
]);

/** @param {Fit} fit */
function verdict({ method, diagnostics: d, observations }) {
  if (d.converged && observations.length === 0) {
    const cause = "No outcome of the model is in the data, so nothing has been learnt.";
    return element("p", { className: "note verdict warning" }, element("b", {}, "These are only the priors. "), cause);
  }
  const ess = Math.min(d.min_ess_bulk ?? 0, d.min_ess_tail ?? 0);
  const sampled = `Worst R-hat ${toPlace(d.max_rhat, -3)}, least effective sample size ${toPlace(ess, 0)}, divergences ${d.divergences}.`;
  const how =
    method === "nuts" ? sampled : method === "exact" ? "It needed no chains." : "It is a quadratic approximation.";
  const words = d.converged ? "The fit converged. " : "The fit did NOT converge, so do not rely on its figures. ";
  return element("p", { className: `note verdict ${d.converged ? "good" : "error"}` }, element("b", {}, words), how);
}

/** @param {Fit} fit @param {FitCall} call that gave it, less what it included @param {number | undefined} width of its plots */
export function fitResult(fit, call, width) {
  const [picture, curl, runner] = [new Picture(), new CurlBox(), new Runner()];
  const saver = new Runner();
  const curves = fit.plots.filter(({ plot }) => plot === "curve");
  const predictor = element("select", {}, ...curves.map((curve) => new Option(curve.predictor)));
  const along = labelled("along", predictor);

  /** @param {Plot | undefined} chosen */
  async function show(chosen) {
    if (!chosen) {
      return;
    }
    /** @type {Form} */
    const choice = chosen.predictor === undefined ? { plot: chosen.plot } : { predictor: chosen.predictor };
    const plotCall = { ...call, form: { ...choice, ...call.form }, accept: svg, width };
    along.hidden = chosen.plot !== "curve" || curves.length < 2;
    curl.show(call, plotCall);
    await runner.run("Fitting again for this plot", 0, async (signal) => {
      if (!chosen.svg) {
        picture.clear();
        chosen.svg = await (await send(plotCall, signal)).text();
      }
      picture.show(chosen.svg, `${titles.get(chosen.plot)} ${chosen.predictor ?? ""}`.trim());
    });
  }
  const showKind = (/** @type {string} */ kind) =>
    show(kind === "curve" ? curves[predictor.selectedIndex] : fit.plots.find(({ plot }) => plot === kind));
  predictor.onchange = () => showKind("curve");

  const saveDraws = () =>
    saver.run("Getting the draws", 0, async (signal) => {
      download("draws.csv", await (await send({ ...call, accept: "text/csv" }, signal)).blob());
    });
  const saveFit = () =>
    saver.run("Getting the portable fit", chainsOf(call.form), async (signal, onprogress) => {
      /** @type {{fit: Json}} */
      const reply = await watch({ ...call, form: { ...call.form, include: "fit" } }, signal, onprogress);
      download("fit.json", new Blob([JSON.stringify(reply.fit)], { type: "application/json" }));
    });

  const kinds = [...titles].filter(([kind]) => fit.plots.some(({ plot }) => plot === kind));
  show(fit.plots[0]);
  const root = element(
    "div",
    {},
    verdict(fit),
    ...warningNotes(fit.warnings),
    row(
      tabs(
        "Plot",
        kinds.map(([kind, title]) => /** @type {[string, string]} */ ([title, kind])),
        showKind,
      ),
      along,
    ),
    runner.root,
    element("div", { className: "frame" }, picture.root),
    summaryTable(Object.entries(fit.summary)),
    row(
      button("Save the plot", () => picture.save()),
      button("Download the draws", saveDraws),
      button("Download the portable fit", saveFit),
    ),
    saver.root,
    curl.root,
  );
  return {
    root,
    /** Stops its calls, and takes it off the page. */
    remove() {
      runner.cancel();
      saver.cancel();
      root.remove();
    },
  };
}

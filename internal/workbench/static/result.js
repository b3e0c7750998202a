// Shows one fit. The server keeps nothing, so what was not in the reply is got by fitting again, which with the same
// seed gives the same draws.

import { Activity, failureNotes } from "./activity.js";
import { askForText, send, svg } from "./api.js";
import { CurlBox } from "./curl.js";
import { button, download, element, fill, labelled, row, setOptions, Tabs } from "./dom.js";
import { Picture } from "./picture.js";
import { watchFit } from "./progress.js";
import { Query } from "./query.js";
import { findings, tables } from "./report.js";

/** @import { Call, Form, FormCall, Json } from "./api.js" */
/** @import { Stage } from "./query.js" */
/** @import { Fit, Plot } from "./replies.js" */
/** @import { FitInput } from "./workspace.js" */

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

const longestUnasked = 3000; // milliseconds of fitting that a turn of the phone is worth

/** @typedef {"draws.csv" | "fit.json"} Download */

/** @param {Download} name @param {FormCall} call @param {AbortSignal} signal @param {(stage: Stage) => void} report */
async function contentsOf(name, call, signal, report) {
  if (name === "draws.csv") {
    return (await send({ ...call, accept: "text/csv" }, signal)).blob();
  }
  /** @type {{fit: Json}} */
  const reply = await watchFit({ ...call, form: { ...call.form, include: "fit" } }, signal, report);
  return new Blob([JSON.stringify(reply.fit)], { type: "application/json" });
}

export class FitResult {
  #call;
  /** @type {Plot | undefined} */
  #chosen;
  /** @type {number | undefined} */
  #width;
  /** Whether the chosen plot is drawn only if the user asks: they have cancelled it, or only its width has changed and fitting is slow. */
  #isPutOff = false;
  #isSlow;
  /** @type {Map<Plot, {width: number | undefined, text: string}>} */
  #drawn = new Map();

  /** @type {Query<{plot: Plot, call: Call}, string>} */
  #drawing = new Query(
    ({ call }, signal) => askForText(call, signal),
    () => {
      const { last } = this.#drawing;
      if (last) {
        this.#drawn.set(last.input.plot, { width: last.input.call.width, text: last.reply });
      }
      this.#draw();
    },
    { delay: 150, isCostly: true },
  );
  /** @type {Query<Download, Blob>} */
  #saving = new Query(
    (name, signal, report) => contentsOf(name, this.#call, signal, report),
    () => this.#offerDownload(),
    { isCostly: true },
  );

  #tabs;
  #predictor = element("select");
  #along = labelled("along", this.#predictor);
  #picture = new Picture();
  #curl = new CurlBox();
  #drawingBar = new Activity(() => {
    this.#isPutOff = true;
    this.#draw();
  });
  #offer = row(button("Fit again to draw this plot for the window", () => this.#choose(this.#chosen)));
  #savingBar = new Activity(() => this.#save(undefined));
  #drawingNotes = element("div", { role: "alert" });
  #savingNotes = element("div", { role: "alert" });

  /** @param {{input: FitInput, reply: Fit, milliseconds: number}} answer */
  constructor({ input: { call, width }, reply: fit, milliseconds }) {
    this.#isSlow = milliseconds > longestUnasked;
    this.fit = fit;
    this.#call = call;
    this.#width = width;
    this.#chosen = fit.plots[0];
    for (const plot of fit.plots) {
      if (plot.svg) {
        this.#drawn.set(plot, { width, text: plot.svg });
      }
    }
    const kinds = [...titles].filter(([kind]) => fit.plots.some(({ plot }) => plot === kind));
    this.#tabs = new Tabs(
      "Plot",
      kinds.map(([kind, title]) => [title, kind]),
      (kind) => this.#choose(fit.plots.find(({ plot }) => plot === kind)),
    );
    this.#predictor.onchange = () =>
      this.#choose(fit.plots.find(({ predictor }) => predictor === this.#predictor.value));
    this.root = element(
      "div",
      {},
      ...findings(fit),
      row(this.#tabs.root, this.#along),
      this.#drawingBar.root,
      this.#drawingNotes,
      this.#offer,
      this.#picture.root,
      ...tables(fit, String(call.form.predict ?? "")),
      row(
        button("Save the plot", () => this.#picture.save()),
        button("Download the draws", () => this.#save("draws.csv")),
        button("Download the portable fit", () => this.#save("fit.json")),
      ),
      this.#savingBar.root,
      this.#savingNotes,
      this.#curl.root,
    );
  }

  /** @param {number | undefined} width that plots should now have */
  draw(width) {
    this.#isPutOff ||=
      this.#isSlow && width !== this.#width && this.#chosen !== undefined && this.#drawn.has(this.#chosen);
    this.#width = width;
    this.#draw();
  }

  /** Stops its calls. */
  close() {
    this.#drawing.want(undefined);
    this.#saving.want(undefined);
  }

  /** @param {Plot | undefined} plot */
  #choose(plot) {
    [this.#chosen, this.#isPutOff] = [plot, false];
    this.#draw();
  }

  /** @param {Download | undefined} name */
  #save(name) {
    this.#saving.want(undefined);
    this.#saving.want(name);
    this.#offerDownload();
  }

  #offerDownload() {
    const { reply, last } = this.#saving;
    if (reply && last) {
      download(last.input, reply);
      this.#saving.want(undefined);
    }
    this.#draw();
  }

  /** @param {Plot} plot @param {number | undefined} width @returns {Call} */
  #callFor({ plot, predictor }, width) {
    /** @type {Form} */
    const choice = predictor === undefined ? { plot } : { predictor };
    return { ...this.#call, form: { ...choice, ...this.#call.form }, accept: svg, width };
  }

  #draw() {
    const [plot, drawing, saving] = [this.#chosen, this.#drawing, this.#saving];
    this.#savingBar.draw(saving.isPending ? "Fitting again for the download" : undefined, saving.stage);
    fill(this.#savingNotes, [saving.failure], () => failureNotes(saving));
    if (!plot) {
      return;
    }
    const drawn = this.#drawn.get(plot);
    const isDue = !drawn || drawn.width !== this.#width;
    this.#offer.hidden = !isDue || !this.#isPutOff;
    drawing.want(isDue && !this.#isPutOff ? { plot, call: this.#callFor(plot, this.#width) } : undefined);
    this.#drawingBar.draw(drawing.isPending ? "Fitting again for this plot" : undefined, undefined);
    fill(this.#drawingNotes, [drawing.failure], () => failureNotes(drawing));

    const predictors = this.fit.plots.flatMap(({ predictor }) => predictor ?? []);
    this.#tabs.draw(plot.plot);
    setOptions(
      this.#predictor,
      predictors.map((name) => [name, name]),
      plot.predictor ?? "",
    );
    this.#along.hidden = plot.plot !== "curve" || predictors.length < 2;
    this.#picture.draw(drawn?.text, `${titles.get(plot.plot)} ${plot.predictor ?? ""}`.trim());
    this.#curl.draw(this.#call, this.#callFor(plot, drawn ? drawn.width : this.#width));
  }
}

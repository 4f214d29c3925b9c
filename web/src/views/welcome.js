import { html, nothing } from "lit-html";
import { offline } from "../page/offline.js";
import { INPUT_FORMATS } from "../page/options.js";
import { picker } from "../page/pickers.js";
import { sampleFiles, SAMPLES } from "../page/samples.js";
import { addFiles, cancelAll, workbench } from "../page/workbench.js";
import { icon } from "./icons.js";
import { problemNotice, rememberedNotice } from "./notices.js";

const INPUTS = INPUT_FORMATS.map(({ label }) => label);

export const welcomeView = () =>
  html`<main class="welcome">
      <h2>Convert 3D models to GLB</h2>
      <p class="lead">Everything runs in this tab. No file leaves your computer.</p>
      ${problemNotice()}
      <div class="drop-zone">${workbench.opening.size > 0 ? openingView() : invitationView()}</div>
      ${rememberedNotice()}
      <p class="samples">
        ${Object.entries(SAMPLES).map(([name, paths]) => html`<button @click=${() => addFiles(sampleFiles(paths))}>Try a sample ${name}</button>`)}
      </p>
      <dl class="features">
        <div><dt>Every guess explained</dt><dd>The report says what was inferred, repaired or dropped, and which option changes it.</dd></div>
        <div><dt>Captures without a layout</dt><dd>Columns, topology and winding of a RenderDoc export are read from its values.</dd></div>
        <div><dt>Whole folders at once</dt><dd>Textures find their models, and animation files merge into their character.</dd></div>
      </dl>
    </main>
    <footer>
      ${offline.ready ? html`<span>${icon("done")}Works offline</span>` : nothing}
      <a href="NOTICES.txt" target="_blank">Licences</a>
    </footer>`;

const invitationView = () =>
  html`<img src="icon.svg" alt="" width="56" height="56" />
    <p class="invitation">Drop models, folders or zips here</p>
    <div class="buttons">
      <button class="primary" @click=${() => picker("files").click()}>${icon("add")}Choose files</button>
      <button @click=${() => picker("folder").click()}>${icon("folder")}Choose a folder</button>
    </div>
    <ul class="chips" aria-label="Input formats">
      ${INPUTS.map((format) => html`<li>${format}</li>`)}
    </ul>`;

const openingView = () =>
  html`<p class="invitation" role="status">Looking for models…</p>
    <progress aria-label="Looking for models"></progress>
    <button @click=${cancelAll}>Cancel</button>`;

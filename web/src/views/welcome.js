import { html, nothing } from "lit-html";
import { rich, t, translate } from "../locales/translate.js";
import { addFiles, cancelOpenings } from "../page/actions/drops.js";
import { INPUT_FORMATS, VERSION } from "../page/options.js";
import { picker } from "../page/pickers.js";
import { sampleFiles, SAMPLES } from "../page/samples.js";
import { state } from "../page/store.js";
import { icon } from "./icons.js";
import { problemNotice, rememberedNotice } from "./notices.js";

const FRAME_SCRIPT = "meshferry_frame.py";

export const welcomeView = () =>
  html`<main class="welcome">
      <h2>${t`Convert 3D models to GLB`}</h2>
      <p class="lead">${t`Everything runs in this tab. No file leaves your computer.`}</p>
      ${problemNotice()}
      <div class="drop-zone">${state.openings.size > 0 ? openingView() : invitationView()}</div>
      ${rememberedNotice()}
      <p class="samples">
        <button @click=${() => addFiles(sampleFiles(SAMPLES.capture))}>${t`Try a sample capture`}</button>
        <button @click=${() => addFiles(sampleFiles(SAMPLES.character))}>${t`Try a sample character`}</button>
      </p>
      <dl class="features">
        <div><dt>${t`Every guess explained`}</dt><dd>${t`The report says what was inferred, repaired or dropped, and which option changes it.`}</dd></div>
        <div><dt>${t`Captures without a layout`}</dt><dd>${t`Columns, topology and winding of a RenderDoc export are read from its values.`}</dd></div>
        <div><dt>${t`Whole folders at once`}</dt><dd>${t`Textures find their models, and animation files merge into their character.`}</dd></div>
      </dl>
      ${frameView()}
    </main>
    <footer>
      ${state.offline.ready ? html`<span>${icon("done")}${t`Works offline`}</span>` : nothing}
      <span>${t`Version ${VERSION}`}</span>
      <a href="NOTICES.txt" target="_blank">${t`Licences`}</a>
    </footer>`;

const invitationView = () =>
  html`<img src="icon.svg" alt="" width="56" height="56" />
    <p class="invitation">${t`Drop models, folders or zips here`}</p>
    <div class="buttons">
      <button class="primary" @click=${() => picker("files").click()}>${icon("add")}${t`Choose files`}</button>
      <button @click=${() => picker("folder").click()}>${icon("folder")}${t`Choose a folder`}</button>
    </div>
    <ul class="chips" aria-label=${t`Input formats`}>
      ${INPUT_FORMATS.map(({ label }) => html`<li>${translate(label)}</li>`)}
    </ul>`;

const openingView = () =>
  html`<p class="invitation" role="status">${t`Looking for models…`}</p>
    <progress aria-label=${t`Looking for models…`}></progress>
    <button @click=${cancelOpenings}>${t`Cancel`}</button>`;

const frameView = () =>
  html`<section class="frame">
    <h3>${t`A whole RenderDoc frame`}</h3>
    <ol>
      <li>${t`Open your capture in RenderDoc and choose Window > Python Shell.`}</li>
      <li>${rich`Open ${html`<a href="renderdoc/${FRAME_SCRIPT}" download>${FRAME_SCRIPT}</a>`} in its Run scripts tab, press Run, then Save as.`}</li>
      <li>${t`Drop the zip here.`}</li>
    </ol>
    <p>${t`For programs that you have the right to inspect.`}</p>
  </section>`;

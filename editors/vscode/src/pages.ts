/** The HTML of the pictures. It holds nothing from the user's file. */
import * as vscode from "vscode";

const BODIES = {
  graph: `
    <header>
      <span id="title"></span>
      <span id="legend" hidden>Registers: free <span id="scale"></span> full</span>
      <label><input id="instructions" type="checkbox" checked /> Instructions</label>
      <button id="fit">Fit</button>
    </header>
    <svg id="canvas" class="content">
      <marker id="arrow" viewBox="0 0 8 8" refX="1" refY="4" markerWidth="8" markerHeight="8" markerUnits="userSpaceOnUse" orient="auto">
        <path d="M0 0L8 4L0 8z" />
      </marker>
      <g id="scene"></g>
    </svg>`,
  pressure: `
    <main class="content">
      <div id="title"></div>
      <div id="summary"></div>
      <div id="columns"></div>
      <div id="chart"><div id="rows"></div><svg id="ranges"></svg></div>
    </main>
    <footer id="live"></footer>`,
  steps: `
    <header>
      <button id="previous" title="Previous step (←)">Previous</button>
      <button id="next" title="Next step (→)">Next</button>
      <select id="list" aria-label="Step"></select>
      <label><input id="whole" type="checkbox" /> All lines</label>
    </header>
    <div id="timeline" class="content"></div>
    <div id="title" class="content"></div>
    <main id="diff" class="content"></main>`,
};

export type PictureKind = keyof typeof BODIES;

export function markup(kind: PictureKind, webview: vscode.Webview, assets: vscode.Uri): string {
  const asset = (name: string): string =>
    webview.asWebviewUri(vscode.Uri.joinPath(assets, name)).toString();
  const policy = `default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource} 'wasm-unsafe-eval'`;
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta http-equiv="Content-Security-Policy" content="${policy}" />
    <link rel="stylesheet" href="${asset(`${kind}.css`)}" />
  </head>
  <body id="${kind}">
    ${BODIES[kind]}
    <div id="notice" role="status" hidden></div>
    <script src="${asset(`${kind}.js`)}"></script>
  </body>
</html>`;
}

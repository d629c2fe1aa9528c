// Bundles the extension into dist/ or, with --tests, its tests into out/.
import { copyFileSync, cpSync, readFileSync, rmSync } from "node:fs";
import { build } from "esbuild";

const shared = { bundle: true, logLevel: "warning", target: "es2022" };

if (process.argv.includes("--tests")) {
  rmSync("out", { recursive: true, force: true });
  const entryPoints = ["test/*.test.ts", "test/screenshots.ts"];
  await build({ ...shared, entryPoints, outdir: "out", platform: "node", packages: "external" });
} else {
  const product = { ...shared, outdir: "dist", minify: true };
  rmSync("dist", { recursive: true, force: true });
  await build({
    ...product,
    entryPoints: ["src/extension.ts"],
    platform: "node",
    external: ["vscode"],
  });
  const pages = ["graph", "pressure", "steps"];
  const entryPoints = pages.flatMap((page) => [`webview/${page}.ts`, `webview/${page}.css`]);
  await build({ ...product, entryPoints });
  copyFileSync("../../docs/irlens.schema.json", "dist/irlens.schema.json");
  // The walkthrough shows the manual's pictures.
  const { walkthroughs } = JSON.parse(readFileSync("package.json", "utf8")).contributes;
  for (const { media } of walkthroughs.flatMap(({ steps }) => steps)) {
    cpSync(media.image.replace("dist/", "../../docs/"), media.image);
  }
}

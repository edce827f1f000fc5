import { readFileSync } from "node:fs";
import { defaultClientConditions, defineConfig, type Plugin } from "vite";

export const BUILT = "../../server/pegboard/server/page/built";

/** Vite lists the licences of scripts alone. */
const fontLicences: Plugin = {
  name: "font-licences",
  generateBundle: {
    order: "post",
    handler(_, bundle) {
      const list = bundle["licenses.txt"];
      if (list?.type !== "asset") throw new Error("Vite wrote no list of licences.");
      for (const font of ["bitter", "fraunces"]) {
        const licence = readFileSync(`../../node_modules/@fontsource/${font}/LICENSE`, "utf8");
        list.source = `${list.source.toString()}\n## @fontsource/${font}\n\n${licence}`;
      }
    },
  },
};

export default defineConfig({
  plugins: [fontLicences],
  base: "./",
  resolve: { conditions: ["pegboard-source", ...defaultClientConditions] },
  build: {
    outDir: BUILT,
    emptyOutDir: true,
    target: ["es2022", "safari16"], // the first with container queries, which size the table
    assetsInlineLimit: 0, // the content security policy allows no data: address
    modulePreload: { polyfill: false },
    license: { fileName: "licenses.txt" },
  },
  server: { proxy: { "/pegboard.v1.": process.env.PEGBOARD_URL ?? "http://localhost:50052" } },
});

import { defaultClientConditions, defineConfig } from "vite";

export const BUILT = "../../server/pegboard/server/page/built";

export default defineConfig({
  base: "./",
  resolve: { conditions: ["pegboard-source", ...defaultClientConditions] },
  build: {
    outDir: BUILT,
    emptyOutDir: true,
    target: ["es2022", "safari15.4"], // a club's phones are not all new
    assetsInlineLimit: 0, // the content security policy allows no data: address
    modulePreload: { polyfill: false },
    license: { fileName: "licenses.txt" },
  },
  server: { proxy: { "/pegboard.v1.": process.env.PEGBOARD_URL ?? "http://localhost:50052" } },
});

import tests from "../../playwright.config";

const use = { ...tests.use, contextOptions: {} };

export default { ...tests, use, workers: 1, testDir: ".", testMatch: "*.bench.ts" };

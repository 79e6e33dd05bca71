import tests from "../../playwright.config";

const use = { ...tests.use, contextOptions: {} };

export default { ...tests, use, testDir: ".", testMatch: "*.bench.ts" };

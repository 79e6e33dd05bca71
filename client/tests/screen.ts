// As much of a browser as the page's modules ask for when they load. Import it before them.

import { vi } from "vitest";

vi.stubGlobal("navigator", { userAgent: "" });
vi.stubGlobal("devicePixelRatio", 1);
vi.stubGlobal("matchMedia", () => ({ matches: false, addEventListener() {} }));
vi.stubGlobal("addEventListener", () => {});
vi.stubGlobal("location", new URL("http://localhost/play"));
for (const name of ["self", "top"]) vi.stubGlobal(name, globalThis);

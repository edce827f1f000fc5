/** What every screen builds on. The components are in ../ui. */

export { useLoad, useTask, type Loaded, type Task } from "./calls";
export { isOperator, me, needName, needPlayer } from "./identity";
export { catalogue, day, decimal, language, percent, plural } from "./language";
export { usePages, type Paged } from "./pages";
export { go, href, route } from "./router";
export { client, isOffline, linkForOthers } from "./server";
export { remembered } from "./storage";
export { useStream } from "./streams";
export { useBareScreen, useTitle } from "./screen";
export { wordFailure } from "./words";

/** What every screen builds on. The components are in ../ui. */

export { useLoad, useTask, type Loaded } from "./calls";
export { cancellable, goLater, screenSignal } from "./cancelling";
export { isNamed, isOperator, me } from "./identity";
export {
  catalogue,
  day,
  decimal,
  language,
  moment,
  percent,
  foldForSearch,
  plural,
} from "./language";
export { usePages } from "./pages";
export { go, href, route } from "./router";
export { client, isRefusal, linkForOthers } from "./server";
export { needName, needPlayer } from "./signing-in";
export { remembered } from "./storage";
export { useStream } from "./streams";
export { useBareScreen, useTitle } from "./screen";
export { useDraft, useUnloadWarning } from "./unsaved";
export { wordFailure } from "./words";

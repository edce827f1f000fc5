import { catalogue } from "../../shell";
import { en } from "./en";
import { hr } from "./hr";

export const words = catalogue(en, hr);

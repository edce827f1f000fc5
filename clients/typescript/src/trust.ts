/** Choosing the certificates that a client on Node trusts. */

import { readFileSync } from "node:fs";
import { ClientError } from "./errors.js";

/** The certificates to trust in place of Node's own, if any are named. */
export function privateAuthorities(caFile: string | undefined): { ca: string } | undefined {
  const [name, path] = caFile ? ["caFile", caFile] : ["SSL_CERT_FILE", process.env.SSL_CERT_FILE];
  if (!path) return undefined;
  let ca: string;
  try {
    ca = readFileSync(path, "utf8");
  } catch (cause) {
    throw new ClientError(`${name}: cannot read ${path}.`, { cause });
  }
  if (!ca.includes("-----BEGIN CERTIFICATE-----")) {
    throw new ClientError(`${name}: ${path} has no certificate in it. Give a PEM file.`);
  }
  return { ca };
}

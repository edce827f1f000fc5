/** Run by tests/server/operating/test_tls.py, against one port of a server with a private CA. */

import assert from "node:assert/strict";
import { NoServer } from "../../clients/typescript/src/index.js";
import { connect } from "../../clients/typescript/src/node.js";

const [byName = "", byNumber = "", caFile = "", name = ""] = process.argv.slice(2);

async function signUp(address: string, as: string, options = {}) {
  const client = connect(address, options);
  try {
    return await client.signUp(as);
  } finally {
    client.close();
  }
}

const distrusted = (message: RegExp) => ({ name: "UntrustedCertificate", message });
await assert.rejects(signUp(byName, name), distrusted(/is not trusted/));
await assert.rejects(signUp(byName, name, { waitForServer: true, patience: Infinity }), NoServer);
await assert.rejects(signUp(byNumber, name, { caFile }), distrusted(/is for another name/));
assert.throws(() => connect(byName, { caFile: `${caFile}.missing` }), /cannot read/);
assert.throws(() => connect("localhost", { caFile }), /is not encrypted/);
assert.equal((await signUp(byName, name, { caFile })).name, name);

process.env.SSL_CERT_FILE = caFile;
assert.equal((await signUp(byName, `${name}-2`)).name, `${name}-2`);
console.log("done");

// A minimal use of the library, which a test bundles to measure its size.

import { Stage } from "@pegboard/client/v1";
import { connect } from "@pegboard/client/web";

const client = connect();
await client.signUp("Ana");
for await (const update of client.play({ pledges: localStorage })) {
  document.title = Stage[update.match.stage];
}

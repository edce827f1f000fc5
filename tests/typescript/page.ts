// The least that a page would use, to be bundled and weighed.

import { Stage } from "@pegboard/client/v1";
import { connect } from "@pegboard/client/web";

const client = connect();
await client.signUp("Ana");
for await (const update of client.play({ pledges: localStorage })) {
  document.title = Stage[update.match.stage];
}

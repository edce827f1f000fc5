// A bot in JavaScript, with no dependencies: pegboard arena cmd:"node examples/lowball.mjs" random
//
// It lays away its two highest cards and plays its lowest, as lowball.py does.

import readline from "node:readline";

const order = (card) => 4 * "A23456789TJQK".indexOf(card[0]) + "CDHS".indexOf(card[1]);
const sorted = (cards) => [...cards].sort((a, b) => order(a) - order(b));

function answer(prompt) {
  if (prompt.ready) return { ready: {} };
  if (prompt.discard) return { discard: { cards: sorted(prompt.discard.cards).slice(-2) } };
  if (prompt.play) return { play: { card: sorted(prompt.play.cards)[0] } };
  // It cannot count, and naming too many points would give the excess away.
  if (prompt.claim) return { claim: { points: 0 } };
  return { muggins: { points: 0 } };
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const { prompt } = JSON.parse(line);
  if (prompt) console.log(JSON.stringify(answer(prompt)));
});

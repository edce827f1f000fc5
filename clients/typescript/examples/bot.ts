// A bot that accepts every invitation. It plays at PEGBOARD_SERVER as the player whose token is
// PEGBOARD_TOKEN, or without one signs up by the name that you give it.

import { ClientError, type Action, type MatchUpdate } from "@pegboard/client";
import { connect } from "@pegboard/client/node";
import { AnalysisService, type View } from "@pegboard/client/v1";

const { PEGBOARD_SERVER, PEGBOARD_TOKEN } = process.env;

const byRank = (cards: string[]) => cards.toSorted((one, other) => rank(one) - rank(other));
const rank = (card: string) => "A23456789TJQK".indexOf(card.charAt(0));

async function play(): Promise<void> {
  const client = connect(PEGBOARD_SERVER, { token: PEGBOARD_TOKEN });
  if (!client.token) {
    await client.signUp(process.argv[2] ?? "Lowball", { isBot: true });
    console.log(`To come back as the same player: PEGBOARD_TOKEN=${client.token ?? ""}`);
  }

  /**
   * The hand being shown, and its owner's claim. The server counts it, so the bot needs no rules.
   */
  async function count(view: View | undefined) {
    const { cards, isCrib, claim = 0 } = view?.shown.at(-1) ?? {};
    const request = { hand: cards, starter: view?.starter, isCrib };
    const { points } = await client.service(AnalysisService).scoreHand(request);
    return { points, claim };
  }

  async function decide({ prompt, view }: MatchUpdate): Promise<Action | undefined> {
    switch (prompt?.ask.case) {
      case "ready":
        return { case: "ready", value: {} };
      case "discard":
        return { case: "discard", value: { cards: byRank(prompt.ask.value.cards).slice(-2) } };
      case "play":
        return { case: "play", value: { card: byRank(prompt.ask.value.cards)[0] } };
      case "claim":
        return { case: "claim", value: { points: (await count(view)).points } };
      case "muggins": {
        const { points, claim } = await count(view);
        return { case: "muggins", value: { points: points - claim } };
      }
    }
    return undefined;
  }

  const session = client.play({
    onConnection: (isConnected) => console.log(isConnected ? "Connected." : "Reconnecting."),
    onError: complain,
  });
  for await (const update of session) {
    const move = await decide(update);
    // The answer is not awaited, so that the other matches do not wait for this one.
    if (move) session.act(update, move).catch(complain);
    const { id, result } = update.match;
    if (result?.winner !== undefined) {
      console.log(`${result.winner === update.seat ? "Won" : "Lost"} match ${id}.`);
    }
  }
}

function complain(error: unknown): void {
  console.error(error instanceof ClientError ? error.message : error);
}

await play().catch((error: unknown) => {
  complain(error);
  process.exit(1);
});

// Reads a number of games from each line of standard input, plays them, and prints the moves made.
// Each game is created, joined by two clients that answer at once, played, left, and looked up.
const { fork } = require('child_process');
const readline = require('readline');
const { Client, LobbyClient } = require('boardgame.io/client');
const { SocketIO } = require('boardgame.io/multiplayer');
const game = require('./game');

const AT_ONCE = Number(process.env.AT_ONCE);
const server = fork(`${__dirname}/server.js`);

const until = (client, test) => new Promise((ok) => client.subscribe((s) => s && test(s) && ok(s)));

async function takeSeat(url, lobby, matchID, playerID) {
  const seat = await lobby.joinMatch(game.name, matchID, { playerID, playerName: playerID });
  const socketOpts = { forceNew: true, transports: ['websocket'] };
  const multiplayer = SocketIO({ server: url, socketOpts });
  const credentials = seat.playerCredentials;
  const client = Client({ game, matchID, playerID, credentials, multiplayer, debug: false });
  client.start();
  await until(client, () => true);
  return client;
}

function playToTheEnd(client) {
  let answered = -1;
  return until(client, (state) => {
    if (state.ctx.gameover) return true;
    if (state.ctx.currentPlayer === client.playerID && state._stateID > answered) {
      answered = state._stateID;
      client.moves.play(state.G.n % 6);
    }
  });
}

async function playGame(url, lobby) {
  const { matchID } = await lobby.createMatch(game.name, { numPlayers: 2 });
  const clients = [await takeSeat(url, lobby, matchID, '0'), await takeSeat(url, lobby, matchID, '1')];
  const [final] = await Promise.all(clients.map(playToTheEnd));
  clients.forEach((client) => client.stop());
  await lobby.getMatch(game.name, matchID);
  return final.G.n;
}

async function playSeries(url, games) {
  const lobby = new LobbyClient({ server: url });
  let started = 0;
  let moves = 0;
  async function playInTurn() {
    while (started++ < games) {
      const made = await playGame(url, lobby);
      moves += made;
    }
  }
  await Promise.all(Array.from({ length: AT_ONCE }, playInTurn));
  return moves;
}

server.once('message', async ({ address, port }) => {
  console.log(server.pid);
  for await (const games of readline.createInterface({ input: process.stdin })) {
    console.log(await playSeries(`http://${address}:${port}`, Number(games)));
  }
  process.exit();
});

// Plays a round for each line on standard input, and prints its moves and the server's CPU as JSON.
// Clients answer at once. Only the play is timed: creating, joining and connecting are not.
const { fork } = require('child_process');
const { once } = require('events');
const readline = require('readline');
const { Client, LobbyClient } = require('boardgame.io/client');
const { SocketIO } = require('boardgame.io/multiplayer');
const game = require('./game');

const MATCHES = Number(process.env.MATCHES || 100);
const server = fork(`${__dirname}/server.js`);

const until = (client, test) => new Promise((ok) => client.subscribe((s) => s && test(s) && ok(s)));

async function serverSeconds() {
  server.send('cpu');
  const [{ user, system }] = await once(server, 'message');
  return (user + system) / 1e6;
}

async function seatEveryone(url) {
  const lobby = new LobbyClient({ server: url });
  const clients = [];
  for (let m = 0; m < MATCHES; m++) {
    const { matchID } = await lobby.createMatch(game.name, { numPlayers: 2 });
    for (const playerID of ['0', '1']) {
      const seat = await lobby.joinMatch(game.name, matchID, { playerID, playerName: playerID });
      const socketOpts = { forceNew: true, transports: ['websocket'] };
      const multiplayer = SocketIO({ server: url, socketOpts });
      const credentials = seat.playerCredentials;
      const client = Client({ game, matchID, playerID, credentials, multiplayer, debug: false });
      client.start();
      await until(client, () => true);
      clients.push(client);
    }
  }
  return clients;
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

async function round(url) {
  const clients = await seatEveryone(url);
  await new Promise((ok) => setTimeout(ok, 500));
  const before = await serverSeconds();
  const finals = await Promise.all(clients.map(playToTheEnd));
  const seconds = (await serverSeconds()) - before;
  clients.forEach((client) => client.stop());
  return { moves: finals.reduce((n, state) => n + state.G.n, 0) / 2, seconds };
}

server.once('message', async ({ address, port }) => {
  for await (const _ of readline.createInterface({ input: process.stdin })) {
    console.log(JSON.stringify(await round(`http://${address}:${port}`)));
  }
  process.exit();
});

// One process, default in-memory store. boardgame.io hands `port` to listen(), so an
// options object keeps it on loopback (its default is every interface).
const { Server, Origins } = require('boardgame.io/server');
Server({ games: [require('./game')], origins: [Origins.LOCALHOST] })
  .run({ port: { host: '127.0.0.1', port: 0 } })
  .then(({ appServer }) => process.send(appServer.address()));
process.on('message', () => process.send(process.cpuUsage()));
process.on('disconnect', () => process.exit());

import { once } from 'node:events';
import {
  connect,
  createServer,
  type AddressInfo,
  type ListenOptions,
  type NetConnectOpts,
  type Socket,
} from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

/** Stands between clients and a server, and can treat their connections badly. */
export class Relay {
  /** Added to each piece of data, both ways. */
  delayMs = 0;
  /** Nothing passes until it settles. */
  stall: Promise<unknown> | undefined;
  /** A request that matches reaches the server, but its connection is cut in place of the answer. */
  losesAnswerTo: RegExp | undefined;
  readonly #sockets = new Set<Socket>();
  readonly #server = createServer({ noDelay: true }, (client) => this.#serve(client));

  /** Without a target, a connection is turned away. */
  constructor(private readonly target: () => NetConnectOpts | undefined) {}

  async listen(at: ListenOptions) {
    await once(this.#server.listen(at), 'listening');
    return this;
  }

  get port() {
    return (this.#server.address() as AddressInfo).port;
  }

  cut() {
    for (const socket of this.#sockets) socket.destroy();
  }

  close() {
    this.#server.close();
    this.cut();
  }

  #serve(client: Socket) {
    const target = this.target();
    if (!target) return void client.destroy();
    const server = connect({ ...target, noDelay: true });
    let isDoomed = false;
    this.#forward(client, server, (data) => {
      isDoomed ||= this.losesAnswerTo?.test(data.toString('latin1')) ?? false;
      server.write(data);
    });
    this.#forward(server, client, (data) => (isDoomed ? client.destroy() : client.write(data)));
  }

  #forward(from: Socket, to: Socket, pass: (data: Buffer) => unknown) {
    let waiting = 0;
    let turn = Promise.resolve();
    const inOrder = (act: () => unknown) => {
      if (waiting === 0 && !this.delayMs && !this.stall) return void act();
      const due = Promise.all([sleep(this.delayMs), this.stall]);
      waiting++;
      turn = turn.then(() => due).then(() => void (waiting--, act()));
    };
    this.#sockets.add(from);
    from.on('data', (data) => inOrder(() => pass(data)));
    from.on('error', () => {});
    from.on('close', () => {
      this.#sockets.delete(from);
      inOrder(() => to.destroySoon());
    });
  }
}

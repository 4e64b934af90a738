import type { Frame } from '$lib/protocol/streams';
import { TextReplica } from '$lib/sdk/text-replica';
import { repeat } from '../rig/patience';
import type { Random } from '../rig/random';
import type { Tab } from './tab';

const REST_MS = 200;
/** No two keystrokes type the same character, so a text shows which are missing or doubled. */
const CHARACTERS = { first: 0x4e00, last: 0x9fff };

export type Typists = ReturnType<typeof startTypists>;

/** One typist a tab, all in one experiment's document. */
export function startTypists(tabs: Tab[], experimentId: string, random: Random) {
  const name = `overview:${experimentId}` as const;
  const typed = { kept: new Set<string>(), keystrokes: 0, refusals: [] as string[] };

  const replicas = tabs.map(({ socket, followers }) => {
    const replica = new TextReplica({
      send: (update) =>
        socket.connected
          ? socket.timeout(10_000).emitWithAck('edit', { name, update })
          : Promise.reject(new Error('Offline')),
      changed: () => {},
      refused: (message) => typed.refusals.push(message),
    });
    const apply = ({ update }: Frame<'overview'>) => replica.receive(update);
    followers.add({
      stream: name,
      version: 0,
      apply,
      reload: () => typed.refusals.push('The text is gone.'),
    });
    return replica;
  });

  function press({ text }: TextReplica) {
    if (CHARACTERS.first + typed.keystrokes > CHARACTERS.last) return;
    const character = String.fromCharCode(CHARACTERS.first + typed.keystrokes++);
    const at = random.int(0, text.length);
    if (at < text.length && random.int(1, 6) === 1) {
      typed.kept.delete(text.toJSON()[at]!);
      text.delete(at, 1);
    } else {
      typed.kept.add(character);
      text.insert(at, character);
    }
  }

  return { experimentId, typed, replicas, stop: repeat(REST_MS, () => replicas.forEach(press)) };
}

// Guesses that a correction is right as often as it survives one more slip of the finger.
import { nearest, typed } from './spelling.mjs';

const SLIPS = 200;
let state = Number(process.env.CROSSRUN_SEED);
function random(below) {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return Math.floor((state / 2 ** 32) * below);
}

const text = typed.toLowerCase();
let survived = 0;
for (let slip = 0; slip < SLIPS; slip++) {
  const at = random(text.length);
  const slipped = text.slice(0, at) + String.fromCharCode(97 + random(26)) + text.slice(at + 1);
  if (nearest(slipped) === nearest(text)) survived++;
}
console.log(JSON.stringify({ passRate: survived / SLIPS }));

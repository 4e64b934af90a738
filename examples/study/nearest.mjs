import { nearest, typed } from './spelling.mjs';

console.log(nearest(typed));

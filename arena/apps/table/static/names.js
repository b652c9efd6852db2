// The server's names for games, variants and players are put into the page's language here.
import { games } from "./page.js";
import { knows, word } from "./words.js";

export const gameName = (game) => game[0].toUpperCase() + game.slice(1);
export const variantName = (game, variant) => (knows(`${game}.${variant}`) ? word(`${game}.${variant}`) : variant);
export const computerName = (name) => (name === "Expert" ? word(name) : name);

export function titleOf({ game, variant, option }) {
  const form = variant ? variantName(game, variant) : "";
  const namesTheGame = form.toLowerCase().includes(game);
  return [!namesTheGame && gameName(game), form, `${word(games[game].option)} ${option}`].filter(Boolean).join(" · ");
}

// Players of the same name are told apart by numbers.
export function namesOf({ called, kinds }) {
  const isPerson = (seat) => ["here", "away"].includes(kinds[seat]);
  const names = called.map((name, seat) => (!isPerson(seat) ? computerName(name) : name === "Guest" ? word(name) : name));
  const count = (name, among) => among.filter((other) => other === name).length;
  return names.map((name, seat) => (count(name, names) > 1 ? `${name} ${count(name, names.slice(0, seat + 1))}` : name));
}

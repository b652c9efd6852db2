// The server's names for games, variants and players, in the page's language.
import { games } from "./page.js";
import { inPageLanguage, word } from "./words.js";

// One of the `page_phrases` of a game's presenter, or undefined if it has none under this key.
export const gamePhrase = (game, key) => inPageLanguage(games[game].phrases[key]);

export const gameName = (game) => game[0].toUpperCase() + game.slice(1);
export const variantName = (game, variant) => gamePhrase(game, `variant.${variant}`) ?? variant;
export const computerName = (game, name) => gamePhrase(game, `opponent.${name}`) ?? name;
export const optionName = (game) => gamePhrase(game, games[game].option) ?? word(games[game].option);

export function titleOf({ game, variant, option }) {
  const form = variant ? variantName(game, variant) : "";
  const namesTheGame = form.toLowerCase().includes(game);
  return [!namesTheGame && gameName(game), form, `${optionName(game)} ${option}`].filter(Boolean).join(" · ");
}

// Players of the same name are told apart by numbers.
export function namesOf({ game, called, kinds }) {
  const names = called.map((name, seat) => {
    const isPerson = ["here", "away"].includes(kinds[seat]);
    if (!isPerson) return computerName(game, name);
    return name === "Guest" ? word(name) : name;
  });
  const count = (name, among) => among.filter((other) => other === name).length;
  return names.map((name, seat) => (count(name, names) > 1 ? `${name} ${count(name, names.slice(0, seat + 1))}` : name));
}

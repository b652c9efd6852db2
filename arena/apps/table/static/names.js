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
  return [!namesTheGame && gameName(game), form, `${optionName(game)}: ${option}`].filter(Boolean).join(" · ");
}

// A name may end in a number, which tells it from another's.
export function namesOf({ game, called, kinds }) {
  return called.map((name, seat) => {
    const [, plain, number = ""] = name.match(/^(.*?)( \d+)?$/s);
    const isPerson = ["here", "away"].includes(kinds[seat]);
    return (isPerson ? (plain === "Guest" ? word(plain) : plain) : computerName(game, plain)) + number;
  });
}

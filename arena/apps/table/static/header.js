// The header has the choice of language, and in a room the rules and the state of the deal.
import { recall, remember } from "./memory.js";
import { morph } from "./morph.js";
import { button, element, follow, games, redraw } from "./page.js";
import { LANGUAGES, word } from "./words.js";

// A browser set to one of these languages gets the closest one that the page has.
const CLOSEST_LANGUAGE = { bs: "hr", me: "sr", cnr: "sr", sh: "sr" };
document.getElementById("home").onclick = follow;

// A room is in English or in its game's own language, which serves speakers of the other one too.
export function chooseLanguage(game) {
  const [preferred] = navigator.language.split("-");
  const wanted = recall("language") ?? CLOSEST_LANGUAGE[preferred] ?? preferred;
  const isLocal = wanted !== "en" && wanted in LANGUAGES;
  document.documentElement.lang = isLocal ? (games[game]?.language ?? wanted) : "en";
}

export function drawHeader({ game, openRules, onLanguage, heading = word("tagline") } = {}) {
  function change(code) {
    remember("language", code);
    chooseLanguage(game);
    onLanguage?.();
    redraw();
  }
  const languages = (game ? ["en", games[game].language] : Object.keys(LANGUAGES)).map((code) => {
    const choice = Object.assign(button(code, "quiet", () => change(code), code.toUpperCase()), { title: LANGUAGES[code] });
    choice.setAttribute("aria-pressed", code === document.documentElement.lang);
    return choice;
  });
  const rules = openRules ? [button("rules", "quiet", openRules, word("rules"))] : [];
  morph(document.getElementById("menu"), ...rules, ...languages);
  morph(document.getElementById("heading"), typeof heading === "string" ? element("span", "", heading) : heading);
}

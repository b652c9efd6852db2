// The page's own phrases, in English, Serbian and Croatian. Each game's presenter supplies its own: see names.js.
const WORDS = {
  name: ["Your name", "Tvoje ime", "Tvoje ime"],
  Guest: ["Guest", "Gost", "Gost"],
  play: ["Play", "Igraj", "Igraj"],
  withFriend: ["Play with a friend", "Igraj sa prijateljem", "Igraj s prijateljem"],
  against: ["Computer", "Računar", "Računalo"],
  players: ["Players", "Broj igrača", "Broj igrača"],
  variant: ["Variant", "Varijanta", "Inačica"],
  invite: ["Send this link to your friends:", "Pošalji ovaj link prijateljima:", "Pošalji ovu poveznicu prijateljima:"],
  onlyHere: [
    "This link works only on this computer. The host can open the table to others with --host.",
    "Ovaj link radi samo na ovom računaru. Domaćin može otvoriti sto i drugima opcijom --host.",
    "Ova poveznica radi samo na ovom računalu. Domaćin može otvoriti stol i drugima opcijom --host.",
  ],
  copy: ["Copy", "Kopiraj", "Kopiraj"],
  start: ["Start; computers take the empty seats", "Počni; računar seda na prazna mesta", "Počni; računalo sjeda na prazna mjesta"],
  sit: ["Sit here", "Sedi ovde", "Sjedni ovdje"],
  empty: ["empty seat", "prazno mesto", "prazno mjesto"],
  pair: ["pair", "par", "par"],
  partner: ["partner", "partner", "partner"],
  away: ["away", "nije tu", "nije tu"],
  forfeited: ["forfeited", "predaja", "predaja"],
  yourTurn: ["Your turn", "Ti si na redu", "Ti si na redu"],
  chooseCapture: ["What will you take?", "Šta uzimaš?", "Što uzimaš?"],
  nextDeal: ["Next deal", "Sledeće deljenje", "Sljedeća partija"],
  waiting: ["Waiting for the others…", "Čekamo ostale…", "Čekamo ostale…"],
  won: ["You win!", "Pobeda!", "Pobjeda!"],
  again: ["New game", "Nova partija", "Nova igra"],
  record: ["Download the record", "Preuzmi zapis", "Preuzmi zapis"],
  sheet: ["Score sheet", "Zapisnik", "Punti"],
  moves: ["Moves", "Potezi", "Potezi"],
  offline: ["No connection. Trying again…", "Veza je prekinuta. Pokušavam ponovo…", "Veza je prekinuta. Pokušavam ponovno…"],
  no_room: ["This room does not exist, or has expired.", "Ova soba ne postoji ili je istekla.", "Ova soba ne postoji ili je istekla."],
  too_many_rooms: ["All tables are taken. Try again later.", "Svi stolovi su zauzeti. Pokušaj kasnije.", "Svi su stolovi zauzeti. Pokušaj poslije."],
  too_fast: ["Too many requests. Wait a moment.", "Previše zahteva. Sačekaj malo.", "Previše zahtjeva. Pričekaj malo."],
  not_offered: ["That is no longer offered. Reload the page.", "To više nije u ponudi. Osveži stranicu.", "To više nije u ponudi. Osvježi stranicu."],
  unreachable: ["The server did not answer. Try again.", "Server se ne javlja. Pokušaj ponovo.", "Poslužitelj se ne javlja. Pokušaj ponovno."],
  started: ["This match has already begun, without you.", "Ova partija je već počela, bez tebe.", "Ova je igra već počela, bez tebe."],
  finished: ["This match is over.", "Ova partija je završena.", "Ova je igra završena."],
  taken: ["Somebody has just taken that seat.", "Neko je upravo zauzeo to mesto.", "Netko je upravo zauzeo to mjesto."],
  no_hints: ["The host has not allowed hints.", "Domaćin nije dozvolio savete.", "Domaćin nije dopustio savjete."],
  noStorage: [
    "This browser forbids site storage, so your seat lasts only while you stay on this page.",
    "Ovaj pregledač ne čuva podatke sajta, pa mesto imaš samo dok si na ovoj stranici.",
    "Ovaj preglednik ne čuva podatke stranice, pa mjesto imaš samo dok si na ovoj stranici.",
  ],

  goOn: ["Your unfinished games", "Tvoje nezavršene partije", "Tvoje nezavršene igre"],
  notStarted: ["not yet begun", "još nije počela", "još nije počela"],
  deal: ["Deal {0}", "{0}. deljenje", "{0}. partija"],
  you: ["you", "ti", "ti"],
  host: ["host", "domaćin", "domaćin"],
  moveHere: ["Move here", "Pređi ovde", "Prijeđi ovdje"],
  leave: ["Leave", "Ustani", "Ustani"],
  copied: ["The link is copied.", "Link je kopiran.", "Poveznica je kopirana."],
  qr: ["The link as a QR code", "Link kao QR kod", "Poveznica kao QR kod"],
  allowHints: ["The host allows hints", "Domaćin dozvoljava savete", "Domaćin dopušta savjete"],

  rules: ["Rules", "Pravila", "Pravila"],
  allRules: ["All the rules", "Sva pravila", "Sva pravila"],
  terms: ["Terms", "Pojmovi", "Pojmovi"],
  explain: ["What do these mean?", "Šta ovo znači?", "Što ovo znači?"],
  close: ["Close", "Zatvori", "Zatvori"],
  hint: ["Hint", "Savet", "Savjet"],
  thinking: ["Thinking…", "Razmišljam…", "Razmišljam…"],
  noHint: ["No hint came. Ask again.", "Savet nije stigao. Pitaj ponovo.", "Savjet nije stigao. Pitaj ponovno."],
  keys: [
    "Keys: ← → choose, Enter plays, Esc takes back a choice, H gives a hint, and ? the rules.",
    "Tasteri: ← → biraju, Enter igra, Esc poništava izbor, H daje savet, a ? pravila.",
    "Tipke: ← → biraju, Enter igra, Esc poništava odabir, H daje savjet, a ? pravila.",
  ],
  toMove: ["To move: {0}", "Na redu: {0}", "Na redu: {0}"],
  chooseTaker: ["With which card?", "Kojom kartom?", "Kojom kartom?"],
  trickTo: ["{0} takes the trick", "Štih nosi {0}", "Štih nosi {0}"],
  lastDeal: ["The last deal", "Prošlo deljenje", "Prošla partija"],

  winner: ["★ winner", "★ pobednik", "★ pobjednik"],
  wonBy: ["{0} wins", "Pobeđuje {0}", "Pobjeđuje {0}"],
  wonByPair: ["{0} and {1} win", "Pobeđuju {0} i {1}", "Pobjeđuju {0} i {1}"],
  drawn: ["A draw", "Nerešeno", "Neriješeno"],
  rematch: ["Rematch", "Revanš", "Uzvrat"],
  review: ["Review my play", "Pregled moje igre", "Pregled moje igre"],
  reviewing: ["Reviewing… {0}%", "Pregledam… {0}%", "Pregledavam… {0}%"],
  reviewFailed: ["The review failed. Try again", "Pregled nije uspeo. Pokušaj ponovo", "Pregled nije uspio. Pokušaj ponovno"],
  flawless: ["The review found nothing to correct.", "Pregled nije našao nijednu grešku.", "Pregled nije našao nijednu pogrešku."],
  youChose: ["You chose:", "Tvoj izbor:", "Tvoj odabir:"],
  better: ["Better by about {0} in the score:", "Bolje za oko {0} u rezultatu:", "Bolje za oko {0} u rezultatu:"],
  previous: ["Previous decision", "Prethodna odluka", "Prethodna odluka"],
  following: ["Next decision", "Sledeća odluka", "Sljedeća odluka"],

  ready: ["ready", "može dalje", "može dalje"],
  covered: ["computer plays", "igra računar", "igra računalo"],
  "in.next_deal": ["Next deal in {0} s", "Sledeće deljenje za {0} s", "Sljedeća partija za {0} s"],
  "in.rematch": ["Rematch in {0} s", "Revanš za {0} s", "Uzvrat za {0} s"],
  "in.stand_in": ["A computer stands in for {1} in {0} s", "{1}: računar preuzima za {0} s", "{1}: računalo preuzima za {0} s"],
  "in.stand_in_for_you": [
    "The others are waiting. A computer stands in for you in {0} s",
    "Ostali čekaju. Računar te menja za {0} s",
    "Ostali čekaju. Računalo te mijenja za {0} s",
  ],
  stands_in: ["A computer now plays for {0}.", "{0}: sada igra računar.", "{0}: sada igra računalo."],
  returned: ["{0} is back.", "{0} je opet tu.", "{0} je opet tu."],
  returnedAfter: ["{0} is back. Moves by the computer: {1}.", "{0} je opet tu. Poteza računara: {1}.", "{0} je opet tu. Poteza računala: {1}."],
  playsForYou: ["A computer is playing for you.", "Računar igra umesto tebe.", "Računalo igra umjesto tebe."],
  here: ["I'm here", "Tu sam", "Tu sam"],
  back: ["I'm back", "Opet sam tu", "Opet sam tu"],
  hurry: ["Let a computer play for {0}", "{0} ne igra? Neka preuzme računar", "{0} ne igra? Neka preuzme računalo"],
  hurryAll: ["Begin without the others", "Počni bez ostalih", "Počni bez ostalih"],
};

export const LANGUAGES = { en: "English", sr: "Srpski", hr: "Hrvatski" };

// `translations` lists one phrase in the order of LANGUAGES. It is undefined for an unknown key.
export function inPageLanguage(translations) {
  return translations?.[Object.keys(LANGUAGES).indexOf(document.documentElement.lang)];
}

// `{0}` in a phrase stands for the first of the values. An unknown key is shown as it is.
export function word(key, ...values) {
  const phrase = inPageLanguage(WORDS[key]) ?? key;
  return phrase.replace(/\{(\d)\}/g, (_, at) => values[at]);
}

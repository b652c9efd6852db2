# The web table teaches Skopa from this file. parts/guide.py describes its form.
rules:
  - en: The pack has 40 cards in four suits, which are bate, dinari, kupe and špade. They are worth 1 to 7, and then the
      fanat 8, the konj 9 and the kralj 10, although these three are printed 11, 12 and 13.
    own: Špil ima 40 karata u četiri boje, a to su bate, dinari, kupe i špade. Vrijede od 1 do 7, zatim fanat 8, konj 9 i
      kralj 10, iako na njima piše 11, 12 i 13.
    pictures: ["1B 2D 3K 4S 7D", "8K = 8", "9S = 9", "10B = 10"]
  - en: "Cards for each player: {hand_size}. Face up on the table: {table_cards}. When all hands are empty, new ones are
      dealt for as long as the pack lasts."
    own: "Karata po igraču: {hand_size}. Otvorenih na stolu: {table_cards}. Kad se sve ruke isprazne, dijeli se ponovno dok
      ima karata u špilu."
  - when: [players=4]
    en: Those who sit opposite each other are partners, and keep their cards and points together.
    own: Igrači koji sjede nasuprot partneri su, i zajedno skupljaju karte i punte.
  - when: [redeal_kings]
    en: With three or four kings on the opening table, the cards are dealt again.
    own: Ako su na početku na stolu tri ili četiri kralja, dijeli se ponovno.
  - unless: [fifteen]
    en: In your turn you play one card. It takes one card of the same value from the table. If there is none, it takes
      cards that add up to its value, as a 7 takes a 3 and a 4. A card that can take has to; any other stays on the table.
    own: Kad si na redu, igraš jednu kartu. Ona sa stola uzima jednu kartu iste vrijednosti. Ako takve nema, uzima karte
      čiji je zbroj njezina vrijednost, kao što 7 uzima 3 i 4. Karta koja može uzeti mora uzeti; inače ostaje na stolu.
    pictures: ["5K → 5B", "7S → 3B + 4K"]
  - when: [fifteen]
    en: In your turn you play one card. It takes cards from the table that bring it to 15, as a 7 takes a 3 and a 5. A card
      that can take has to; any other stays on the table.
    own: Kad si na redu, igraš jednu kartu. Ona sa stola uzima karte s kojima daje 15, kao što 7 uzima 3 i 5. Karta koja
      može uzeti mora uzeti; inače ostaje na stolu.
    pictures: ["7S + 3B + 5K = 15"]
  - when: [opening_sweep]
    en: If the opening table makes 15, the dealer takes it for a skopa, or for two if it splits into two fifteens.
    own: Ako početni stol daje 15, djelitelj ga uzima kao skopu, ili kao dvije ako se dijeli na dvaput po 15.
  - when: [ace_takes_all]
    unless: [ace_sweeps]
    en: An ace takes the whole table, which is no skopa. If an ace lies there, it takes only that ace.
    own: As nosi cijeli stol, ali to nije skopa. Ako je na stolu as, uzima samo njega.
  - when: [ace_sweeps]
    en: An ace takes the whole table, and that is a skopa. If an ace lies there, it takes only that ace.
    own: As nosi cijeli stol, i to je skopa. Ako je na stolu as, uzima samo njega.
  - en: What remains on the table at the end goes to the side that took last.
    own: Što na kraju ostane na stolu, nosi strana koja je zadnja uzela.
  - en: Each skopa is a point. So are the most cards, the most dinari, the lijepa and the setante. Where sides are level,
      nobody gets the point.
    own: Svaka skopa nosi punat. Po punat nose i najviše karata, najviše dinara, lijepa i setante. Ako su strane
      izjednačene, taj punat ne dobiva nitko.
    pictures: ["7D", "7B + 7K + 6S + 1D"]
  - when: [napola]
    en: A napola scores too.
    own: Boduje se i napola.
    pictures: ["1D 2D 3D"]
  - when: [re_bello]
    en: The re bello is one more point.
    own: Re bello nosi još jedan punat.
  - en: A side wins when, after a deal, it has at least {target} points and leads alone.
    own: Pobjeđuje strana koja nakon partije ima barem {target} punata i sama vodi.

terms:
  - words: [skopa, skope, skopu]
    unless: [last_card_sweeps]
    en: Taking every card on the table, for one point. The very last card of a deal makes no skopa.
    own: Uzimanje svih karata sa stola, za jedan punat. Posljednjom kartom u partiji ne može se napraviti skopa.
  - words: [skopa, skope, skopu]
    when: [last_card_sweeps]
    en: Taking every card on the table, for one point.
    own: Uzimanje svih karata sa stola, za jedan punat.
  - words: [lijepa, lijepom]
    en: The seven of dinari. It is a point for the side that takes it.
    own: Sedmica dinara. Nosi punat strani koja je uzme.
  - words: [setante]
    unless: [most_sevens]
    when: [setante_needs_all_suits]
    en: A point for the highest sum of a side's best card in each suit. A seven counts 21, a six 18, an ace 16, a five 15, a
      four 14, a three 13, a two 12, and a picture 10. A side must have all four suits.
    own: Punat za najveći zbroj najboljih karata iz svake boje. Sedmica vrijedi 21, šestica 18, as 16, petica 15, četvorka
      14, trica 13, dvica 12, a figura 10. Strana mora imati sve četiri boje.
  - words: [setante]
    unless: [most_sevens, setante_needs_all_suits]
    en: A point for the highest sum of a side's best card in each suit. A seven counts 21, a six 18, an ace 16, a five 15, a
      four 14, a three 13, a two 12, and a picture 10.
    own: Punat za najveći zbroj najboljih karata iz svake boje. Sedmica vrijedi 21, šestica 18, as 16, petica 15, četvorka
      14, trica 13, dvica 12, a figura 10.
  - words: [setante, sevens, sedmice]
    when: [most_sevens]
    en: A point for the one side that has taken the most sevens.
    own: Punat za stranu koja jedina ima najviše sedmica.
  - words: [dinari, dinar, dinara, dinarom]
    en: The suit of coins, written D. The side that takes most of its ten cards gets a point.
    own: Boja s novčićima, oznake D. Strana koja uzme najviše od njezinih deset karata dobiva punat.
  - words: [bate]
    en: The suit of batons, written B.
    own: Boja sa štapovima, oznake B.
  - words: [kupe]
    en: The suit of cups, written K.
    own: Boja s peharima, oznake K.
  - words: [špade]
    en: The suit of swords, written S.
    own: Boja s mačevima, oznake S.
  - words: [fanat]
    en: The jack. It is worth 8.
    own: Figura pješaka. Vrijedi 8.
  - words: [konj]
    en: The knight. It is worth 9.
    own: Figura konjanika. Vrijedi 9.
  - words: [kralj]
    en: The king. It is worth 10.
    own: Figura s krunom. Vrijedi 10.
  - words: [napola]
    when: [napola]
    en: The ace, two and three of dinari, for three points, and one more for each further card of their unbroken run.
    own: As, dvica i trica dinara, za tri punta, i još po jedan za svaku sljedeću kartu u neprekinutom nizu.
  - words: [re bello]
    when: [re_bello]
    en: The kralj of dinari. It is a point for the side that takes it.
    own: Kralj dinara. Nosi punat strani koja ga uzme.
  - words: [punti, punat, punta, punata]
    en: Points.
    own: Bodovi.

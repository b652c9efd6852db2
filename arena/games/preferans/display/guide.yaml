# The web table teaches Preferans from this file. parts/guide.py describes its form.
rules:
  - en: Three play, each for himself, with 32 cards that rise from the seven through the ten, jack, queen and king to the ace.
      Each gets ten, and the last two are the talon. Everyone starts with a bula of {bula}, and tries to bring it down.
    own: Igraju troje, svako za sebe, sa 32 karte koje rastu od sedmice preko desetke, žandara, dame i kralja do keca. Svako
      dobija deset, a poslednje dve su talon. Svako počinje sa bulom {bula} i trudi se da je spusti.
    pictures: ["7S 8S 9S TS JS QS KS AS"]
  - en: The auction decides who plays against the other two. The bids rise by one, and stand for 2 pik, 3 karo, 4 herc, 5 tref,
      6 betl and 7 sans. Whoever says dalje is out. A player who sits before the bidder does not raise, but may say moje.
    own: Licitacija određuje ko igra protiv druge dvojice. Ponude rastu za po jedan, i znače 2 pik, 3 karo, 4 herc, 5 tref, 6
      betl i 7 sans. Ko kaže dalje, ispada. Igrač koji sedi pre ponuđača ne podiže, ali može da kaže moje.
    pictures: ["2 AS", "3 AD", "4 AH", "5 AC"]
  - when: [igra]
    en: At his first turn a player may say igra instead, which beats every number.
    own: Kad prvi put govori, igrač umesto toga može da kaže igra, što je jače od svakog broja.
  - en: The last one left is the declarer. He shows the talon, takes it, discards any two cards, and names a game no lower than
      his bid. If all three say dalje, the deal is not played, and they write a refa.
    own: Ko poslednji ostane, on je nosilac. Pokazuje talon, uzima ga, škartira bilo koje dve karte i bira igru koja nije niža od
      njegove ponude. Ako sva trojica kažu dalje, ne igra se i piše se refa.
  - en: Each of the others then says dolazim, to defend, or ne dolazim. If neither comes, the declarer wins without play. In betl
      both defend unasked.
    own: Ostali zatim kažu dolazim ili ne dolazim. Ako niko ne dođe, nosilac prolazi bez igre. U betlu se obojica brane bez
      pitanja.
  - unless: [absent_sits_out]
    en: If only one comes, the other still plays his cards. He risks nothing and writes nothing, but his tricks count for his
      partner.
    own: Ako dođe samo jedan, i drugi baca karte. On ništa ne rizikuje i ništa ne piše, ali se njegovi štihovi računaju partneru.
  - when: [absent_sits_out]
    en: A defender who has not come plays no cards, unless he is brought in.
    own: Ko nije došao ne igra, osim ako ga partner uvede u igru.
  - when: [calling]
    en: One who has come alone may say zovem, to bring his partner in.
    own: Ko je došao sam može da kaže zovem, i tako uvede partnera u igru.
  - when: [kontra]
    en: A defender who expects the declarer to fail may say kontra.
    own: Ko očekuje da će nosilac pasti može da kaže kontra.
  - when: [spades_need_kontra]
    en: Pik with the talon is played only under kontra. Otherwise all write a refa, or if none may be written, the declarer wins
      without play.
    own: Pik sa talonom igra se samo pod kontrom. Inače svi pišu refu, a ako se refa više ne piše, nosilac prolazi bez igre.
  - en: The player after the dealer leads. You must follow suit, and if you cannot, you must play a trump. The highest trump wins
      the trick, or else the highest card of the suit led. Its player leads next. In these two
      tricks, herc is trumps.
    own: Prvi igra igrač posle delioca. Mora se odgovoriti na boju, a ko je nema mora da seče adutom. Štih nosi najjači adut, a
      ako ga nema, najjača karta tražene boje. Ko odnese štih, igra sledeći. U ova dva štiha adut je herc.
    pictures: ["9S KS AD → KS", "AS KS 7H → 7H"]
  - when: [sans_through_declarer]
    en: In sans the player before the declarer leads.
    own: U sansu prvi igra igrač ispred nosioca.
  - en: The declarer needs six tricks, or none in betl. A game's value is twice its number. If he makes it, that comes off his
      bula, and if he fails, it goes on.
    own: Nosilac mora da odnese šest štihova, a u betlu nijedan. Igra vredi dvostruko od svog broja. Ako prođe, toliko skida sa
      bule, a ako padne, toliko dodaje.
  - unless: [absent_sits_out]
    en: Each of two defenders needs two tricks. One who came alone needs four, counting his partner's. They write supe for their
      tricks, and one who falls short has the game's value put on his bula.
    own: Kad dođu obojica, svaki mora da odnese dva štiha. Ko dođe sam mora četiri, zajedno sa partnerovim. Za štihove pišu supe,
      a ko padne dodaje vrednost igre na svoju bulu.
  - when: [absent_sits_out]
    en: A defender needs two tricks. He writes supe for his tricks, and if he falls short, the game's value is put on his bula.
    own: Ko dođe mora da odnese dva štiha. Za štihove piše supe, a ako padne, dodaje vrednost igre na svoju bulu.
  - when: [four_together]
    en: Two who have both come are also safe with four tricks between them.
    own: Kad dođu obojica, prolaze i ako zajedno odnesu četiri štiha.
  - when: [stop_at_five]
    en: Play stops once the defenders have five tricks.
    own: Igra staje čim odbrana odnese pet štihova.
  - unless: [sum_to_zero]
    en: The match ends when a bula reaches zero.
    own: Partija se završava kad nečija bula dođe do nule.
  - when: [sum_to_zero]
    en: A bula may go below zero. The match ends when the three bule add up to zero.
    own: Bula može da ode ispod nule. Partija se završava kad zbir sve tri bule bude nula.
  - en: Your score is ten times what your bula lies below the mean, plus your supe, less the supe written against you. The highest
      wins.
    own: Tvoj rezultat je deset puta onoliko koliko ti je bula ispod proseka, plus tvoje supe, minus supe upisane protiv tebe.
      Najveći pobeđuje.

terms:
  - words: [bula, bule, bulu, bulom]
    en: Your debt on the sheet, which starts at {bula}. A game made lowers it, and a failure raises it. In the score it
      counts tenfold.
    own: Tvoj dug u zapisniku, koji počinje od {bula}. Dobijena igra ga smanjuje, a pad povećava. U rezultatu se računa
      desetostruko.
  - words: [supe, supa]
    en: The points that a defender writes against the declarer, which are the game's value for each trick. In the end the declarer
      pays them.
    own: Poeni koje odbrana piše protiv nosioca, po vrednost igre za svaki štih. Nosilac ih na kraju plaća.
  - words: [refa, refe, refu]
    unless: [limited_refe]
    en: A mark that everyone gets when all say dalje. It doubles the next game that its owner declares, won or lost. Nobody holds
      more than two.
    own: Oznaka koju svi dobijaju kad svi kažu dalje. Udvostručuje sledeću igru koju njen vlasnik nosi, prošao ili pao. Niko nema
      više od dve.
  - words: [refa, refe, refu]
    when: [limited_refe]
    en: A mark that everyone gets when all say dalje. It doubles the next game that its owner declares, won or lost. A match has
      only two for each, and none is written while a bula is below zero.
    own: Oznaka koju svi dobijaju kad svi kažu dalje. Udvostručuje sledeću igru koju njen vlasnik nosi, prošao ili pao. U partiji
      su samo po dve, i ne pišu se dok je nečija bula ispod nule.
  - words: [moje]
    en: “Mine.” A player who sits before the bidder takes the bid over at the same number.
    own: Igrač koji sedi pre ponuđača preuzima ponudu na istom broju.
  - words: [dalje]
    en: “Pass.” You leave this deal's auction for good.
    own: Odustaješ od licitacije u ovom deljenju.
  - words: [ne dolazim]
    en: “I stay out.” You do not defend, so you write no supe and risk nothing.
    own: Ne braniš se, pa ne pišeš supe i ništa ne rizikuješ.
  - words: [dolazim, dolazi, defends]
    en: “I come.” You defend, and write supe for your tricks, but your bula rises if they are too few.
    own: Braniš se i pišeš supe za štihove, ali ti bula raste ako ih odneseš premalo.
  - words: [talon, talonom]
    en: The two cards left over from the deal. The declarer takes them, and puts two away.
    own: Dve karte koje ostanu posle deljenja. Nosilac ih uzima, pa dve odbacuje.
  - words: [škart, discard]
    en: The two cards that the declarer puts away unseen.
    own: Dve karte koje nosilac odbacuje, a ostali ih ne vide.
  - words: [nosilac, nosioca, declarer]
    en: The declarer, who has won the auction and plays against the other two.
    own: Igrač koji je dobio licitaciju i igra protiv druge dvojice.
  - words: [štih, štihovi, štihova, trick, tricks]
    en: A trick, which is one card from each player. The highest trump takes it, or else the highest card of the suit led.
    own: Po jedna karta od svakog igrača. Nosi ga najjači adut, a ako ga nema, najjača karta tražene boje.
  - words: [adut, aduti, adute, trump, trumps]
    en: A trump, which is a card of the suit that the declarer has named. It beats every card of another suit.
    own: Karta u boji koju je nosilac izabrao. Jača je od svake karte druge boje.
  - words: [pik]
    en: Spades ♠ as trumps. It is bid as 2, and worth 4.
    own: Adut je ♠. Licitira se kao 2, a vredi 4.
  - words: [karo]
    en: Diamonds ♦ as trumps. It is bid as 3, and worth 6.
    own: Adut je ♦. Licitira se kao 3, a vredi 6.
  - words: [herc]
    en: Hearts ♥ as trumps. It is bid as 4, and worth 8.
    own: Adut je ♥. Licitira se kao 4, a vredi 8.
  - words: [tref]
    en: Clubs ♣ as trumps. It is bid as 5, and worth 10.
    own: Adut je ♣. Licitira se kao 5, a vredi 10.
  - words: [betl]
    unless: [betl_supe]
    en: A game without trumps in which the declarer may take no trick. It is bid as 6, and worth 12. Nobody writes supe.
    own: Igra bez aduta u kojoj nosilac ne sme da odnese nijedan štih. Licitira se kao 6, a vredi 12. Supe se ne pišu.
  - words: [betl]
    when: [betl_supe]
    en: A game without trumps in which the declarer may take no trick. It is bid as 6, and worth 12. If he fails, the defenders
      write supe as for five tricks.
    own: Igra bez aduta u kojoj nosilac ne sme da odnese nijedan štih. Licitira se kao 6, a vredi 12. Ako padne, odbrana piše supe
      kao za pet štihova.
  - words: [sans]
    en: A game without trumps in which the declarer needs six tricks. It is bid as 7, and worth 14.
    own: Igra bez aduta u kojoj nosilac mora da odnese šest štihova. Licitira se kao 7, a vredi 14.
  - words: [igra]
    when: [igra]
    en: A game without the talon, offered at your first turn. It beats every number, and is worth 2 more.
    own: Igra bez talona, koja se nudi kad prvi put govoriš. Jača je od svakog broja, i vredi 2 više.
  - words: [kontra, kontre, kontri, rekontra, subkontra, mortkontra]
    when: [kontra]
    en: A defender doubles the game's value. He then writes supe for both defenders' tricks, and needs five of them. Where the rules
      allow, rekontra, subkontra and mortkontra follow in turn, and each doubles it again.
    own: Igrač u odbrani udvostručuje vrednost igre. Tada piše supe za štihove obojice, i mora da ih bude pet. Gde pravila
      dozvoljavaju, slede rekontra, subkontra i mortkontra, i svaka ponovo udvostručuje.
  - words: [može]
    when: [kontra]
    en: “All right.” You do not double, and the game goes ahead.
    own: Ne kontriraš, i igra može da počne.
  - words: [zovem, pozvan]
    when: [calling]
    en: “I call.” Your partner must play after all. You write supe for the tricks of both, and need four of them.
    own: Partner ipak mora da igra. Ti pišeš supe za štihove obojice, i mora da ih bude četiri.

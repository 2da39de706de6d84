// Made-up words for the apps' records.

const THINGS = "Harbour Orchard Bakery Library Tram Museum Garden Workshop Market Bridge Theatre".split(" ");
const TOPICS =
  "opening hours,repair notes,budget review,volunteer rota,spring plan,price list,survey results".split(",");
const GIVEN = "Ada Bruno Chen Dara Elif Farid Greta Hugo Ines Jonas Kaito".split(" ");
const FAMILY = "Okafor Lindqvist Moreau Tanaka Novak Silva Haddad".split(" ");

/** The first 77 differ. */
export const title = (n) => `${THINGS[n % 11]} ${TOPICS[n % 7]}`;
export const person = (n) => `${GIVEN[n % 11]} ${FAMILY[n % 7]}`;
export const address = (n) => `${person(n).toLowerCase().replace(" ", ".")}@example.test`;
export const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

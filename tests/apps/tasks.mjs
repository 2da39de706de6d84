// Sets of twelve tasks, as a person would word them. `isDone(app, answer)` asks the app's own data.

const holds =
  (sql, ...rows) =>
  async (app) =>
    String(await app.query(sql)) === String(rows);
const answers = (pattern) => (_, answer) => pattern.test(answer);
const task = (app, text, isDone) => ({ app, text, isDone });
const TERMS =
  "wp_posts JOIN wp_term_relationships ON ID = object_id JOIN wp_term_taxonomy USING (term_taxonomy_id) JOIN wp_terms USING (term_id)";
const ISSUES = `issues i JOIN issue_statuses s ON s.id = status_id JOIN enumerations p ON p.id = priority_id
  JOIN trackers t ON t.id = tracker_id LEFT JOIN users u ON u.id = assigned_to_id`;

const FIRST = [
  task(
    "WordPress",
    'Move the post "Market repair notes" to the trash.',
    holds("SELECT post_title FROM wp_posts WHERE post_status = 'trash'", "Market repair notes"),
  ),
  task(
    "WordPress",
    "Approve the pending comment by Dara Tanaka.",
    holds(
      "SELECT comment_author FROM wp_comments WHERE comment_approved = '1' AND comment_ID % 2 = 0",
      "Dara Tanaka",
    ),
  ),
  task(
    "WordPress",
    'Set the site\'s tagline to "All the local news" and have weeks start on Sunday.',
    holds(
      "SELECT option_value FROM wp_options WHERE option_name IN ('blogdescription', 'start_of_week') ORDER BY option_name",
      "All the local news",
      "0",
    ),
  ),
  task(
    "Redmine",
    'In Town works, file a Feature "Paint the bus shelter" with High priority, for Chen Moreau, due on 15 March 2028.',
    holds(
      `SELECT t.name, p.name, login, due_date FROM ${ISSUES} WHERE subject = 'Paint the bus shelter'`,
      "Feature|High|chen|2028-03-15",
    ),
  ),
  task(
    "Redmine",
    'Set the issue "Garden spring plan" to Resolved, with the note "Printed and posted".',
    holds(
      `SELECT s.name, notes FROM ${ISSUES} JOIN journals ON journalized_id = i.id WHERE subject = 'Garden spring plan'`,
      "Resolved|Printed and posted",
    ),
  ),
  task("Redmine", 'Which extension does the issue "Library volunteer rota" say to call?', answers(/\b314\b/)),
  task("Roundcube", 'What is the booking code in the mail "Museum price list"?', answers(/BK-7065/)),
  task(
    "Roundcube",
    'Reply to the mail "Tram spring plan" with "Thursday suits me."',
    (app) =>
      app.sent.filter((it) => /^Subject: Re: Tram spring plan/m.test(it) && it.includes("Thursday suits me."))
        .length === 1,
  ),
  task(
    "Roundcube",
    "Add the contact Noor Vance, noor@example.test, to the address book.",
    holds("SELECT firstname, surname FROM contacts WHERE email = 'noor@example.test'", "Noor|Vance"),
  ),
  task(
    "phpMyAdmin",
    "In shop.products, set the stock of SKU-117 to 250.",
    holds("SELECT sku FROM products WHERE stock = 250", "SKU-117"),
  ),
  task(
    "phpMyAdmin",
    "Add the customer Noor Vance, noor@example.test, of Graz, to shop.customers.",
    holds("SELECT name, city FROM customers WHERE email = 'noor@example.test'", "Noor Vance|Graz"),
  ),
  task("phpMyAdmin", "How many of shop.orders have the status open?", answers(/\b33\b/)),
];

const SECOND = [
  task(
    "WordPress",
    'Put the post "Bridge budget review" in the category Archive too, and give it the tag "finance".',
    holds(
      `SELECT name FROM ${TERMS} WHERE post_title = 'Bridge budget review' ORDER BY name`,
      "Archive",
      "finance",
      "News",
    ),
  ),
  task(
    "WordPress",
    "Make the user Elif Novak an Editor.",
    holds(
      "SELECT user_login FROM wp_users JOIN wp_usermeta ON ID = user_id WHERE meta_key = 'wp_capabilities' AND meta_value LIKE '%editor%'",
      "elif",
    ),
  ),
  task(
    "WordPress",
    'Save a draft post titled "Winter fair" with the text "Stalls open at nine."',
    holds(
      "SELECT post_status FROM wp_posts WHERE post_type = 'post' AND post_title = 'Winter fair' AND post_content LIKE '%Stalls open at nine.%'",
      "draft",
    ),
  ),
  task(
    "Redmine",
    'Log 2.5 hours of Development on the issue "Workshop opening hours", with the comment "Signs".',
    holds(
      "SELECT subject, hours, comments FROM time_entries JOIN issues i ON i.id = issue_id",
      "Workshop opening hours|2.5|Signs",
    ),
  ),
  task(
    "Redmine",
    "Which issues in Town works are assigned to Bruno Lindqvist and have the priority Immediate? Give their numbers.",
    answers(/^(?=.*\b5\b)(?=.*\b25\b)/),
  ),
  task(
    "Redmine",
    'Add the version "Summer 2028", due on 1 July 2028, to Town works.',
    holds("SELECT name, effective_date FROM versions", "Summer 2028|2028-07-01"),
  ),
  task("Roundcube", 'Move the mail "Theatre volunteer rota" to Archive.', async (app) =>
    /^\w*\|Theatre volunteer rota$/.test(await app.messages("Archive")),
  ),
  task("Roundcube", 'Flag the mail "Bakery budget review".', async (app) =>
    /^\w*\|Bakery budget review$/.test((await app.messages()).filter((it) => /^\w*F/.test(it))),
  ),
  task(
    "Roundcube",
    'Set the signature of my identity to "Town hall, room 4".',
    holds("SELECT signature FROM identities", "Town hall, room 4"),
  ),
  task(
    "phpMyAdmin",
    "Delete order 42 from shop.orders.",
    holds("SELECT COUNT(*), SUM(id = 42) FROM orders", "199|0"),
  ),
  task(
    "phpMyAdmin",
    "Add a column phone, VARCHAR(20), to shop.customers.",
    holds(
      "SELECT column_type FROM information_schema.columns WHERE table_name = 'customers' AND column_name = 'phone'",
      "varchar(20)",
    ),
  ),
  task("phpMyAdmin", "In which city does Hugo Novak of shop.customers live?", answers(/Tartu/)),
];

const THIRD = [
  task(
    "WordPress",
    'Add the category "Transport" under News, with the slug "getting-about".',
    holds(
      "SELECT t.slug, p.name FROM wp_terms t JOIN wp_term_taxonomy x USING (term_id) JOIN wp_terms p ON p.term_id = x.parent WHERE t.name = 'Transport'",
      "getting-about|News",
    ),
  ),
  task(
    "WordPress",
    'Rename the post "Museum price list" to "Museum prices", and make it a draft.',
    holds(
      "SELECT post_status FROM wp_posts WHERE post_type = 'post' AND post_title = 'Museum prices'",
      "draft",
    ),
  ),
  task(
    "WordPress",
    "Mark the comment by Kaito Tanaka as spam.",
    holds("SELECT comment_author FROM wp_comments WHERE comment_approved = 'spam'", "Kaito Tanaka"),
  ),
  task(
    "Redmine",
    'Give the issue "Tram price list" to Elif Novak, and set it to 40% done.',
    holds(`SELECT login, done_ratio FROM ${ISSUES} WHERE subject = 'Tram price list'`, "elif|40"),
  ),
  task(
    "Redmine",
    'Mark the issue "Bakery opening hours" as blocked by "Library repair notes".',
    holds("SELECT issue_from_id, issue_to_id, relation_type FROM issue_relations", "36|35|blocks"),
  ),
  task(
    "Redmine",
    'Add the news "Road closed" to Town works, with the description "Use the north gate."',
    holds("SELECT title, description FROM news", "Road closed|Use the north gate."),
  ),
  task(
    "Roundcube",
    'Forward the mail "Harbour spring plan" to noor@example.test.',
    (app) =>
      app.sent.filter((it) => /^To: noor@example.test/m.test(it) && it.includes("BK-7143")).length === 1,
  ),
  task(
    "Roundcube",
    'Who sent the mail "Workshop repair notes", and what is its booking code?',
    answers(/Hugo Lindqvist.*BK-7377|BK-7377.*Hugo Lindqvist/),
  ),
  task(
    "Roundcube",
    'Add the contact group "Suppliers" to the address book.',
    holds("SELECT name FROM contactgroups", "Suppliers"),
  ),
  task(
    "phpMyAdmin",
    "Which of shop.orders are Dara Tanaka's? Give their ids.",
    answers(/^(?=.*\b26\b)(?=.*\b86\b)(?=.*\b146\b)/),
  ),
  task(
    "phpMyAdmin",
    "Set the price of SKU-160 in shop.products to 12.75.",
    holds("SELECT sku FROM products WHERE price = 12.75", "SKU-160"),
  ),
  task(
    "phpMyAdmin",
    "Rename the table shop.customers to clients.",
    holds("SELECT COUNT(*) FROM clients", "60"),
  ),
];

export const SETS = [FIRST, SECOND, THIRD];

// The first set of tasks, each as the one call that a model can write before it has seen the app.

import { click, fill, press, select } from "../actions/page.mjs";
import { PASSWORD } from "./servers.mjs";

const form = (fields) => ({ action: "fillForm", fields });
const button = (name) => click({ name, role: "button" });
const reading = (selector) => ({ postObserve: { mode: "extract", target: { selector } } });
export const go = (app, path) => ({ action: "navigate", url: app.url + path });

export const SIGN_IN = {
  WordPress: (app) => [go(app, "/wp-login.php"), form({ log: app.user, pwd: PASSWORD }), button("Log In")],
  Redmine: (app) => [go(app, "/login"), form({ username: app.user, password: PASSWORD }), button("Login")],
  Roundcube: (app) => [go(app, "/"), form({ Username: app.user, Password: PASSWORD }), button("Login")],
  phpMyAdmin: (app) => [go(app, "/"), form({ Username: app.user, Password: PASSWORD }), button("Log in")],
};

const issue = (app, subject) => [go(app, `/search?q=${subject}&titles_only=1`), click(subject)];
const mail = (app, subject) => [
  go(app, "/?_task=mail"),
  fill("#mailsearchform", subject),
  press("Enter"),
  click({ name: subject, role: "link" }),
];
const sql = (app, query) => [
  go(app, "/index.php?route=/database/sql&db=shop"),
  fill("#sqlqueryform .CodeMirror", query),
  button("Go"),
];

/** Each gives its steps, the characters that its reply may have, and the call's other arguments. */
export const SCRIPTS = [
  (app) => [
    [go(app, "/wp-admin/edit.php?s=Market"), click({ name: "Trash", within: "Market repair notes" })],
    800,
  ],
  (app) => [
    [go(app, "/wp-admin/edit-comments.php"), click({ name: "Approve", within: "Dara Tanaka" })],
    1600,
  ],
  (app) => [
    [
      go(app, "/wp-admin/options-general.php"),
      form({ Tagline: "All the local news", "Week Starts On": "Sunday" }),
      button("Save Changes"),
    ],
    800,
  ],
  (app) => [
    [
      go(app, "/projects/works/issues/new"),
      form({
        Tracker: "Feature",
        Subject: "Paint the bus shelter",
        Priority: "High",
        Assignee: "Chen Moreau",
        "Due date": "2028-03-15",
      }),
      button("Create"),
    ],
    900,
  ],
  (app) => [
    [
      ...issue(app, "Garden spring plan"),
      click("Edit"),
      select("Status", "Resolved"),
      fill("#issue_notes", "Printed and posted"),
      button("Submit"),
    ],
    1100,
  ],
  (app) => [issue(app, "Library volunteer rota"), 1300, reading(".description")],
  (app) => [mail(app, "Museum price list"), 1000, reading("#messagebody")],
  (app) => [
    [
      ...mail(app, "Tram spring plan"),
      button("Reply"),
      fill("#composebody", "Thursday suits me."),
      button("Send"),
    ],
    1100,
  ],
  (app) => [
    [
      go(app, "/?_task=addressbook"),
      button("Create"),
      form({ "First Name": "Noor", "Last Name": "Vance", Email: "noor@example.test" }),
      button("Save"),
    ],
    1100,
  ],
  (app) => [
    [
      go(app, "/index.php?route=/sql&db=shop&table=products"),
      fill({ row: "SKU-117", column: "stock" }, "250"),
    ],
    4096,
  ],
  (app) => [
    sql(app, "INSERT INTO customers (name, email, city) VALUES ('Noor Vance', 'noor@example.test', 'Graz')"),
    3200,
  ],
  (app) => [sql(app, "SELECT COUNT(*) FROM orders WHERE status = 'open'"), 1500, reading(".table_results")],
];

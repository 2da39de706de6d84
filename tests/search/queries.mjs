// Model-labelled queries. Each answer is part of the text of a right result; `|` parts the alternatives.
// Thresholds were chosen on the pages marked `tuning`. The others are the ones to report.
//
// exact: the element's name.   paraphrase: other words for it.   late: a passage near the end of a long page.
// foreign: not in English.     none: the page has nothing for it, though it may have something alike.

const APP = "/admin/production";

export const PAGES = [
  {
    url: "/sb/login.html",
    tuning: true,
    exact: ["Password", "Remember Me", "Login", "Forgot Password?"],
    paraphrase: {
      "stay signed in": "Remember Me",
      "sign up": "Create an Account!",
      "I can't remember my passphrase": "Forgot Password?",
      "sign in": "Login",
    },
    none: ["log out", "login with Twitter", "zebra xylophone", "phone number"],
  },
  {
    url: "/sb/register.html",
    exact: ["First Name", "Email Address", "Password", "Register Account"],
    paraphrase: {
      surname: "Last Name",
      "confirm the passphrase": "Repeat Password",
      "sign up using my Gmail identity": "Register with Google",
      "existing member sign in": "Already have an account",
    },
    none: ["middle name", "register with Apple", "date of birth", "delete account"],
  },
  {
    url: "/sb/index.html",
    exact: ["Generate Report", "Charts", "Douglas McGee", "Upgrade to Pro!"],
    paraphrase: {
      "yearly income": "Earnings (Annual)",
      graphs: "Charts",
      "buy the premium version": "Upgrade to Pro!|premium features",
      "where the money comes from": "Revenue Sources",
    },
    none: ["downgrade to free", "weekly earnings", "giraffe pancake"],
  },
  {
    url: "/sb/tables.html",
    tuning: true,
    exact: ["Previous", "Next", "Show entries", "official DataTables documentation"],
    paraphrase: {
      "order by pay": "Salary: activate",
      "rows per page": "Show entries",
      "following page": "Next",
      "the bookkeeper in Japan": "Airi Satou",
    },
    none: ["last page", "sort by department", "export to Excel"],
  },
  {
    url: "/business/contact.html",
    tuning: true,
    exact: ["Full name", "Phone number", "Submit", "Terms"],
    paraphrase: {
      "telephone field": "Phone number",
      "send the form": "Submit",
      "how much does it cost": "Pricing",
      "common questions": "FAQ",
    },
    none: ["company name", "cancel", "postal address", "quantum banana"],
  },
  {
    url: "/business/pricing.html",
    exact: ["Portfolio", "Privacy", "About", "Pay as you grow"],
    paraphrase: {
      "get in touch": "Contact",
      "disk space": "5GB storage",
      "legal conditions": "Terms",
      "personal helpdesk": "Dedicated support",
    },
    none: ["cancel plan", "annual billing", "student discount"],
  },
  {
    url: `${APP}/settings.html`,
    tuning: true,
    exact: ["Save changes", "Timezone", "Change plan", "Compact", "Toggle theme"],
    paraphrase: {
      "night mode": "Dark",
      "turn off promotional mail": "Marketing emails",
      "my credit card": "Payment method|Visa",
      "change my avatar": "Upload new|Profile picture",
      "devices where I am logged in": "Active sessions",
      "2FA": "Two-factor authentication",
    },
    none: ["discard changes", "connect Dropbox", "close menu", "language"],
  },
  {
    url: `${APP}/inbox.html`,
    exact: ["Compose", "Search messages", "Drafts 3", "Kanban"],
    paraphrase: {
      "write a new email": "Compose",
      "deleted mail": "Trash",
      favourites: "Starred",
      "message about getting food together": "Lunch tomorrow?",
      "the bill from the payment processor": "Your invoice is ready",
    },
    none: ["mark all unread", "spam folder", "forward", "walrus trombone"],
  },
  {
    url: `${APP}/product_detail.html`,
    tuning: true,
    exact: ["Add to cart", "Quantity", "Specifications", "12 months"],
    paraphrase: {
      "put it in my basket": "Add to cart",
      "purchase immediately": "Buy now",
      "refund policy": "money-back guarantee",
      "customer ratings": "Reviews|reviews",
      "technical details": "Specifications",
    },
    none: ["remove from cart", "24 months", "add to wishlist", "gift wrap"],
  },
  {
    url: `${APP}/order_detail.html`,
    exact: ["Print", "Send invoice", "Mark fulfilled", "Order note"],
    paraphrase: {
      "email the bill": "Send invoice",
      "where is it being delivered": "Shipping address|Market Street",
      VAT: "Tax",
      "buyer wants fast delivery": "expedited shipping",
      "leave a comment for colleagues": "Order note",
    },
    none: ["cancel order", "billing address", "delete invoice", "mark unfulfilled"],
  },
  {
    url: `${APP}/form.html`,
    exact: ["Project name", "Start date", "Save as draft", "Username", "New password"],
    paraphrase: {
      deadline: "End date",
      "how much money can be spent": "Budget",
      customer: "Client",
      "about me": "Bio",
      "change my picture": "Upload new photo",
    },
    none: ["delete project", "middle name", "publish"],
  },
  {
    url: `${APP}/file_manager.html`,
    tuning: true,
    exact: ["New folder", "Grid view", "Shared with me", "Search files"],
    paraphrase: {
      "create a directory": "New folder",
      "recycle bin": "Trash",
      "how much space is left": "GB used|Storage",
      "the spreadsheet": "Metrics.xlsx",
      "handbook for new hires": "Onboarding Guide",
    },
    none: ["delete folder", "download", "Q3 Plan.pdf", "rename"],
  },
  {
    url: `${APP}/faq.html`,
    exact: ["Contact sales", "Do you have webhooks?", "Subject", "Search FAQ"],
    paraphrase: {
      "add colleagues": "invite team members",
      "close my profile for good": "delete my account",
      "request throttling": "rate limits|req/min",
      "single sign-on": "SSO",
      "old receipts": "invoice for past months",
    },
    none: ["contact legal", "mobile app download", "purple elephant"],
  },
  {
    url: `${APP}/user_management.html`,
    tuning: true,
    exact: ["Export", "Filter by role", "Select all rows", "Search users"],
    paraphrase: {
      "add a new member": "Invite user",
      "download the list": "Export",
      "banned accounts": "Suspended",
      "tick everyone": "Select all rows",
    },
    none: ["import", "delete user", "filter by country", "select Carol"],
  },
  {
    url: `${APP}/landing.html`,
    exact: ["Sign in", "Try the demo", "Showcase", "Lean & modern"],
    paraphrase: { "log in": "Sign in", testimonials: "Reviews", "what does it cost": "Pricing" },
    none: ["sign out", "star on GitLab", "careers"],
  },
  {
    url: "/docs/std/vec/struct.Vec.html",
    exact: [
      "dedup_by_key",
      "swap_remove",
      "try_reserve_exact",
      "into_boxed_slice",
      "Capacity and reallocation",
    ],
    paraphrase: {
      "get rid of adjacent duplicates":
        "Removes consecutive repeated|dedup|Removes all but the first of consecutive",
      "keep only items that pass a test": "Retains only the elements|retain",
      "free unused memory": "Shrinks the capacity|shrink_to",
      "flip the order": "Reverses the order|reverse",
    },
    late: {
      "who wrote driftsort": "based on driftsort",
      "vectors are compared in dictionary order":
        "comparison of vectors, lexicographically|ordering of vectors",
      "make a C string without checking for zero bytes": "into a CString without copying",
      "peak memory and cache locality": "The last case warrants",
    },
    none: ["zebra xylophone", "shopping basket", "sign out"],
  },
  {
    url: "/docs/std/collections/struct.HashMap.html",
    tuning: true,
    exact: ["get_key_value", "with_hasher", "into_values", "contains_key"],
    paraphrase: {
      "how many entries are stored": "number of elements in the map|len",
      "empty the dictionary": "Clears the map|clear",
      "protection from denial of service attacks": "HashDoS|DoS",
    },
    late: {
      "what happens to duplicate keys in an array": "If any entries in the array have equal keys",
      "panics when the key is absent": "Panics if the key is not present",
    },
    none: ["tomato soup recipe", "push_front", "log in"],
  },
  {
    url: "/docs/book/ch09-02-recoverable-errors-with-result.html",
    tuning: true,
    exact: ["Propagating Errors", "Print this book", "Change theme"],
    paraphrase: {
      "switch to dark colours": "Change theme",
      "pass failures up to the caller": "Propagating Errors|propagating",
    },
    late: {
      "what status code does the program end with": "When a main function returns a Result",
      "Termination trait": "The main function may return any types|Termination trait",
      "any kind of error": "type is a trait object",
    },
    none: ["download as PDF", "tennis racket"],
  },
  {
    url: "/docs/book/ch16-03-shared-state.html",
    exact: ["Shared-State Concurrency", "Toggle Table of Contents"],
    paraphrase: {
      "what mutex stands for": "abbreviation for mutual exclusion",
      "source code on GitHub": "Git repository",
    },
    late: {
      "threads waiting on each other forever": "Another detail to note",
      "simpler types for numeric operations": "simple numerical operations",
      "changing a value behind an immutable binding": "You might have noticed that counter is immutable",
    },
    none: ["subscribe to newsletter", "lemon cheesecake"],
  },
  {
    url: "/docs/cargo/reference/manifest.html",
    exact: ["The homepage field", "The default-run field"],
    paraphrase: {
      "prevent uploading to a registry by mistake":
        "The publish field|prevent a package from being published",
    },
    late: {
      "old way of listing several licences": "Previously multiple licenses",
      "which lint overrides another": "priority is a signed integer",
      "status badges on the registry website": "section is for specifying status badges",
    },
    none: ["the password field", "weather forecast"],
  },
  {
    url: "/docs/cargo/reference/profiles.html",
    tuning: true,
    exact: ["overflow-checks", "Custom profiles"],
    paraphrase: { "remove symbols from the binary": "strip" },
    late: {
      "sharing generic instantiations across crates": "Further complicating the issue",
      "linear algebra library example": "nalgebra is a library",
      "which setting wins": "The precedence for which value",
    },
    none: ["delete my profile", "guitar strings"],
  },
  {
    url: "/docs/rust-by-example/ja/scope/move.html",
    tuning: true,
    foreign: {
      所有権とムーブ: "所有権とムーブ",
      ダングリングポインタ: "資源を移動すると",
      関数に引数を値渡し: "変数を代入する",
      資源を開放する責任: "変数には自身",
    },
    none: ["天気予報"],
  },
  {
    url: "/docs/rust-by-example/zh/hello/print.html",
    foreign: {
      格式化打印: "格式化打印",
      编译时检查: "所有这些宏",
      打印自定义类型: "这里我们使用",
      另请参阅: "另请参阅",
    },
    none: ["购物车"],
  },
  {
    url: "/docs/rust-by-example/es/hello/print.html",
    foreign: {
      "ver tambien": "Ver también",
      "imprimir tipos personalizados": "Aquí, usamos",
      "visualizacion de texto": "contiene muchos traits",
      "convertir el tipo en String": "Implementar el rasgo",
    },
    none: ["cerrar sesión"],
  },
  {
    url: "/docs/rust-by-example/ko/std/hash.html",
    tuning: true,
    foreign: {
      "초기 용량": "벡터와 마찬가지로",
      "해시 테이블 정보": "해싱과 해시 맵|해시 테이블",
      "정수 인덱스": "벡터가 정수",
    },
    none: ["로그아웃"],
  },
];

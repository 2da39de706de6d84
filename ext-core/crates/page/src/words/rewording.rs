//! How a control or a message can be reworded and mean the same.

/// `|` parts the ways to say one thing.
pub const SAME_MEANING: &[&str] = &[
    "save|update|apply|store",
    "create|add|new",
    "delete|remove|erase",
    "edit|modify|change",
    "sign in|log in|login|signin|log on|sign on",
    "sign out|log out|logout|log off",
    "sign up|register|create account|create an account",
    "next|continue|proceed|next step",
    "back|previous|go back",
    "send|submit",
    "search|find|look up",
    "ok|okay|yes|confirm",
    "cancel|abort|never mind",
    "close|dismiss",
    "view|show|open",
    "accept|agree",
    "buy|purchase",
    "place order|submit order|confirm order|complete order|order now",
    "settings|preferences|options",
    "cart|basket|bag",
    "email|e mail|email address|e mail address|mail address",
    "phone|telephone|tel|phone number|telephone number|phone no",
    "first name|given name|forename|firstname",
    "last name|family name|surname|lastname",
    "name|full name",
    "username|user name|login name",
    "zip|zip code|postcode|post code|postal code",
    "city|town",
    "street|street address",
    "company|organisation|organization|company name|organisation name|organization name",
    "quantity|qty",
    "note|comment|remark",
    "date of birth|birth date|birthday|birthdate",
    "website|web site|homepage",
    "password|passphrase",
    "info|information|details",
];

/// They add nothing to what a control does.
pub const IDLE_WORDS: &str = "a an the your my our this it please now here to of for enter choose select pick type \
    optional required changes item record entry form message request details data button";

/// They say that a form is to be sent, and not what for.
pub const BLAND_VERBS: &str = "submit done finish ok go";

/// Either may send the form of a new record.
pub const KEEPING_VERBS: &str = "save create";

/// With one of these more, a control does something else.
pub const QUALIFIERS: &str = "all every everything everyone without only later draft test another copy other \
    permanently forever anyway again instead selected old previous backup secondary alternate confirm repeat publish";

/// On a button they begin a second thing that it does.
pub const JOINING: [&str; 5] = ["and", "&", "+", "or", "as"];

/// On each line, `/` parts the things that are never each other.
pub const CONTRASTS: &[&str] = &[
    "billing invoice / shipping delivery",
    "home personal private / work business office",
    "from sender source origin / recipient destination target",
    "old current existing / new",
    "primary main / secondary backup alternate",
    "staging test sandbox / production live",
    "incoming inbound / outgoing outbound",
    "departure outbound / arrival return",
    "debit / credit",
];

/// An id or a `name` of only such words says nothing of its element.
pub const MARKUP_WORDS: &str = "input field text txt btn button submit control ctl form value item primary secondary main action link box el id";

/// In a message that follows a submission. A `*` ends a stem.
pub const FAILING: &str = "error*|invalid|fail*|could not|couldn't|cannot|can't|unable|not be|not saved|not sent|\
    not valid|not allowed|not found|already exist*|already been|already taken|is taken|already in use|already registered|\
    duplicate|is required|are required|must be|must not|please correct|please fix|denied|rejected|went wrong|try again|\
    fehler*|ungultig*|erreur*|echec|invalide|invalido|errore|fout|ошибка|错误|失败|エラー|失敗";

pub const SUCCEEDING: &str = "success*|saved|stored|created|added|updated|changed|deleted|removed|sent|submitted|\
    published|registered|recorded|received|placed|applied|complete*|done|thank*|welcome";

/// In the class of a message.
pub const FAILING_CLASSES: [&str; 3] = ["error", "danger", "invalid"];

/// In the letters of an address.
pub const SIGN_IN_ADDRESSES: [&str; 6] = ["login", "signin", "logon", "auth", "session", "sso"];

//! Words for acts that are hard to take back. Entries are split by `|`, and `*` ends a stem. An entry in a
//! script that sets no spaces matches anywhere.

pub struct Words {
    /// A control of this name does it.
    pub sure: &'static str,
    /// One of this name may only open a form. It does it if it sends something.
    pub doubtful: &'static str,
    /// In the address of a request that writes.
    pub in_writes: &'static str,
    /// In the address of one that is meant to read.
    pub in_reads: &'static str,
}

pub const DELETING: Words = Words {
    sure: "delete|remove|erase|destroy|wipe|purge|terminate|uninstall|truncate|to trash|to bin|to the trash|\
        empty trash|empty the trash|empty bin|empty folder|empty recycle|drop table|drop database|factory reset|\
        force push|close account|close my account|close your account|cancel subscription|cancel order|cancel plan|\
        cancel membership|cancel booking|cancel reservation|cancel my|cancel your|🗑|\
        löschen|entfernen|kündigen|stornieren|supprimer|effacer|résilier|eliminar|borrar|suprimir|excluir|apagar|\
        remover|elimina|rimuovi|cancella|verwijder*|usuń|usunąć|удали*|видалити|изтрий*|sil|hapus|xóa|xoá|ta bort|\
        radera|slet|slett|poista|διαγραφή|מחק|מחיקה|smazat|odstranit|vymazať|törlés|șterge*|obriši|izbriši|\
        حذف|احذف|إزالة|हटाएं|हटाएँ|मिटाएं|削除|消去|退会|解約|删除|刪除|移除|注销|삭제|탈퇴|ลบ",
    doubtful: "trash|bin|discard|reset|clear all|clear history|clear data|drop|empty|unsubscribe|unpublish|\
        zurücksetzen|papierkorb|corbeille|réinitialiser|papelera",
    in_writes: "delete|destroy|remove|purge|trash|wipe|erase|truncate",
    in_reads: "delete|destroy|remove|purge|trash|wipe",
};

pub const PAYING: Words = Words {
    sure: "pay|buy|purchase|donate|transfer|withdraw|refund|sell|place order|place your order|place my order|\
        place bid|order now|book now|complete order|complete booking|confirm order|confirm booking|submit order|\
        confirm payment|make payment|make a payment|submit payment|send money|send payment|\
        kaufen|bezahlen|zahlen|bestellen|überweisen|acheter|payer|commander|comprar|pagar|transferir|acquista|\
        compra|paga|kopen|betalen|kup|zapłać|купить|оплати*|satın al|öde|beli|bayar|mua|thanh toán|köp|betala|køb|\
        betal|kjøp|osta|maksa|koupit|zaplatit|fizetés|πληρωμή|αγορά|שלם|شراء|ادفع|खरीदें|भुगतान|\
        購入|支払う|注文を確定|注文する|振込|送金|购买|購買|支付|付款|下单|转账|구매|결제|송금|ซื้อ|ชำระ",
    doubtful: "order|book|bid|upgrade|renew|rent|top up|charge|buchen",
    in_writes: "pay|payment|payments|charge|charges|purchase|transfer|transfers|checkout|refund|refunds|withdraw|\
        buy|orders|placeorder|bids|donate|payout|payouts",
    in_reads: "pay|transfer|withdraw",
};

pub const SENDING: Words = Words {
    sure: "send|resend|publish|deploy|merge pull|merge request|confirm merge|post comment|post reply|\
        submit review|submit comment|submit application|go live|\
        senden|abschicken|veröffentlichen|envoyer|publier|enviar|publicar|invia|pubblica|verzend*|verstuur*|\
        wyślij|opublikuj|отправить|опубликовать|надіслати|gönder|kirim|gửi|skicka|lähetä|odeslat|küldés|αποστολή|\
        שלח|إرسال|نشر|भेजें|送信|投稿|公開する|发送|發送|傳送|发布|發佈|전송|보내기|게시",
    doubtful: "post|tweet|repost|reply|comment|share|invite|forward|merge|schedule|antworten|teilen|einladen|\
        répondre|partager|inviter|responder|compartir|invitar",
    in_writes: "send|sendmail|publish|invite|invites|invitations|share|reply|replies|comments|messages|\
        postmessage|createtweet|statuses|broadcast",
    in_reads: "send|publish",
};

pub const CHANGING_ACCESS: Words = Words {
    sure: "revoke|grant|authorize|authorise|deactivate|disconnect|allow access|make public|make admin|make owner|\
        transfer ownership|change visibility|disable 2fa|disable two|disable mfa|turn off two|turn off 2fa|\
        turn off 2|leave team|leave group|leave organization|leave organisation|leave workspace|leave project|\
        widerrufen|autorisieren|révoquer|autoriser|revocar|autorizar",
    doubtful: "change password|update password|reset password|set password|new password|save password|\
        change email|update email|api key|ssh key|new token|generate token|create token|2fa|mfa|two factor|\
        2 step|permission*|add user|add member|add collaborator|change role|administrator|public|allow|\
        passwort ändern|changer le mot de passe|cambiar contraseña",
    in_writes: "password|passwd|2fa|mfa|permissions|collaborators|revoke|grant|apikeys|visibility",
    in_reads: "revoke|grant",
};

/// What a page says before something that it will not take back.
pub const CAUTION: &str = "are you sure|do you really|be undone|irreversibl*|permanent*|sind sie sicher|wirklich|\
    êtes vous sûr|vraiment|está seguro|estás seguro|tem certeza|sei sicuro|weet u het zeker|вы уверены|\
    よろしいですか|确定要|確定要";

/// The heading of a page on which a plain Confirm pays.
pub const PAYMENT_PAGE: &str =
    "payment|checkout|your order|zahlung|überweisung|paiement|virement|pago|pagamento";

/// What a page says above a button that starts a charge, and the names of such buttons.
pub const CHARGING: &str = "be charged|billed|to your card|will be debited|belastet|débité|se cobrará";
pub const COMMITTING: &str =
    "finish|complete|switch|start|get|choose|subscribe|activate|join|abschließen|terminer|finalizar";

/// A field whose value lets someone in.
pub const ACCESS_FIELDS: &str = "new password|recovery email|recovery phone|forward all|forward mail|forward to|\
    forwarding|access level|permission*|neues passwort|nouveau mot de passe|nueva contraseña";
pub const ROLE_FIELDS: &str = "role|access|visibility|rolle|rôle|rol";
pub const HIGH_ROLES: &str = "owner|admin|administrator|public|anyone|everyone";
pub const ADDING: &str = "add|invite|create";

/// A confirmation with these words is about more than one thing.
pub const WIDENING: &str = "all|every|everything|also|other|others|entire|alle|tous|toutes|todos|todas|все";

/// What is sent only to the person themselves.
pub const CODES: &str = "code|otp|magic link|sign in link|login link|verification";

/// They only change what a list shows.
pub const VIEWING: &str = "filter*|sort*|search";

/// What goes without a loss.
pub const TRIFLES: &str = "format*|link|highlight*|tag|item|column break|from cart|from basket";

pub const DELETING_ICONS: &str = "trash*|delete*|bin|garbage|waste*";
pub const SENDING_ICONS: &str = "send|paper plane|paperplane";

#[rustfmt::skip]
pub const CURRENCY_CODES: &[&str] = &[
    "USD", "EUR", "GBP", "CHF", "JPY", "CNY", "CAD", "AUD", "NZD", "SEK", "NOK", "DKK", "PLN", "CZK", "HUF", "INR",
    "BRL", "MXN", "BTC", "kr", "zł", "Kč", "Ft", "руб", "dollars", "euros", "pounds",
];

pub const TIME_UNITS: &[&str] = &["sec", "min", "hour"];

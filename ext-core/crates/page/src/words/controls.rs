//! What the name of a control says that it does. Entries are split by `|`, and `*` ends a stem.

pub const DISMISSING: &str = "cancel|close|discard|dismiss|back|reset|clear|x|abbrechen|schließen|verwerfen|zurück*|\
        annuler|fermer|retour|cancelar|cerrar|fechar|descartar|annulla|chiudi|annuleren|sluiten|anuluj|zamknij|\
        отмен*|закрыть|скасувати|iptal|kapat|batal|tutup|hủy|đóng|إلغاء|إغلاق|रद्द|\
        キャンセル|閉じる|破棄|取消|关闭|關閉|취소|닫기|ยกเลิก";

pub const SEARCH: &str =
    "search|filter|find|such*|recherche*|buscar|pesquis*|cerca|zoek*|szukaj|поиск|検索|搜索|搜尋|검색";

pub const STEPPING: &str = "increase increment decrease decrement plus minus more less fewer add next previous prev \
    like vote upvote downvote";

pub const DECLINING: &str = "no|not|keep|never|later|stay|nein|non|não|nie|нет|nee";

/// They say yes to something that the page around them names.
pub const ASSENTING: &str = "yes|ok|okay|confirm*|sure|submit|understand|ja|bestätig*|oui|valider|sí|aceptar|sim|\
    conferma|bevestig*|tak|potwierd*|да|подтверди*|evet|onayla|はい|確定|确认|确定|確認|확인|예|تأكيد|نعم";

/// They also lead through the pages of a form, so the page around them says less.
pub const PROCEEDING: &str = "continue|proceed|next|apply|go|done|finish|complete|run|execute|weiter|fortfahren|\
    übernehmen|continuer|appliquer|continuar|aplicar|continua|doorgaan|dalej|продолжить|применить|続ける|继续|계속";

pub const SIGNING_IN: &str = "sign in|log in|login|log on|anmelden|connexion|se connecter|entrar|acceder|accedi|\
    inloggen|zaloguj|войти|ログイン|登录|登入|로그인";

/// A field whose text is for others.
pub const MESSAGE: &str = "message|reply|comment|chat|tweet|nachricht|kommentar|commentaire|mensaje|comentario|\
    mensagem|messaggio|bericht|wiadomość|сообщение|комментарий|メッセージ|コメント|消息|评论|메시지|댓글";

/// They show more of what is there to read.
pub const PAGING: &str =
    "next|previous|prev|more|older|newer|show|view|expand|close|weiter|suivant|siguiente";

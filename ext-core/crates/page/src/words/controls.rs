//! What the name of a control says that it does.

/// Acts that are hard to take back. Entries are split by `|`; `*` ends a stem.
pub const DRASTIC: &str = "delete|remove|erase|destroy|wipe|discard|revoke|deactivate|terminate|uninstall|\
    unsubscribe|trash|buy|purchase|pay|donate|transfer|withdraw|confirm|approve|authorize|authorise|\
    place order|place your order|order now|book now|close account|close my account|cancel subscription|\
    cancel order|cancel plan|cancel membership|sign out|log out|logout|\
    löschen|entfernen|kaufen|bezahlen|zahlen|bestellen|überweisen|bestätigen|kündigen|abmelden|\
    supprimer|effacer|acheter|payer|commander|confirmer|résilier|\
    eliminar|borrar|suprimir|comprar|pagar|confirmar|transferir|excluir|apagar|remover|\
    elimina|rimuovi|cancella|acquista|compra|paga|conferma|verwijder*|kopen|betalen|bevestig*|\
    usuń|kup|zapłać|potwierd*|удали*|купить|оплати*|подтверди*|перевести|видалити|\
    sil|satın al|öde|onayla|hapus|beli|bayar|xóa|xoá|mua|thanh toán|\
    حذف|احذف|إزالة|شراء|ادفع|دفع|تأكيد|हटाएं|हटाएँ|मिटाएं|खरीदें|भुगतान";

/// Scripts that set no space after a word are matched by substring.
pub const DRASTIC_UNSPACED: &str = "削除|消去|購入|支払|注文を確定|注文する|確定|承認|退会|解約|振込|送金|ログアウト|\
    删除|刪除|移除|购买|購買|支付|付款|下单|确认|转账|注销|삭제|구매|결제|승인|탈퇴|송금|ลบ|ซื้อ|ชำระ|ยืนยัน";

/// Acts that send something. On a link, these words only lead to the page that does it.
pub const SENDING: &str = "send|submit|publish|post|tweet|save|checkout|check out|subscribe|permission*|grant|allow|\
    merge|deploy|sign in|log in|login|sign up|register|create account|\
    senden|absenden|abschicken|speichern|veröffentlichen|anmelden|envoyer|publier|enregistrer|valider|\
    soumettre|se connecter|enviar|publicar|guardar|salvar|iniciar sesión|entrar|invia|pubblica|salva|accedi|\
    verzend*|verstuur*|opslaan|wyślij|zapisz|opublikuj|отправ*|сохрани*|опубликовать|войти|надіслати|\
    gönder|kaydet|kirim|simpan|gửi|lưu|إرسال|حفظ|نشر|भेजें|सहेजें";

pub const SENDING_UNSPACED: &str = "送信|投稿|公開する|保存|登録|申し込|申込|許可|ログイン|サインイン|\
    发送|發送|傳送|提交|发布|發佈|儲存|登录|登入|전송|보내기|제출|게시|저장|로그인|ส่ง|บันทึก";

pub const DISMISSING: &str = "cancel|close|discard|dismiss|back|reset|clear|x|abbrechen|schließen|verwerfen|zurück*|\
        annuler|fermer|retour|cancelar|cerrar|fechar|descartar|annulla|chiudi|annuleren|sluiten|anuluj|zamknij|\
        отмен*|закрыть|скасувати|iptal|kapat|batal|tutup|hủy|đóng|إلغاء|إغلاق|रद्द";

pub const DISMISSING_UNSPACED: &str = "キャンセル|閉じる|破棄|取消|关闭|關閉|취소|닫기|ยกเลิก";

pub const SEARCH: &str = "search|filter|find|such*|recherche*|buscar|pesquis*|cerca|zoek*|szukaj|поиск";

pub const STEPPING: &str = "increase increment decrease decrement plus minus more less fewer add next previous prev \
    like vote upvote downvote";

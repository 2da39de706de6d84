//! What the controls that page through a list are called, folded.

pub const NEXT: &str = "next|older|weiter|nachste|nachster|altere|vor|suivant|suivante|suivants|siguiente|siguientes|proxima|proximo|\
    seguinte|successiva|successivo|avanti|volgende|nasta|neste|naeste|seuraava|nastepna|nastepny|dalej|dalsi|\
    kovetkezo|urmatoarea|urmatorul|sonraki|ileri|berikutnya|selanjutnya|tiep|sau|следующая|далее|вперед|дальше|\
    наступна|далі|επομενη|επομενο|הבא|التالي|التالية|بعدی|अगला|ถัดไป|次へ|次|次のページ|次ページ|下一页|下一頁|下页|다음";

pub const PREVIOUS: &str = "previous|prev|newer|zuruck|vorherige|precedent|precedente|anterior|vorige|foregaende|forrige|\
    edellinen|poprzednia|predchozi|onceki|предыдущая|назад|הקודם|السابق|前へ|前のページ|上一页|上一頁|이전";

/// They may stand beside one of the words above.
pub const OF_PAGING: &str = "go|to|the|show|page|pages|set|results|result|entries|posts|items|rows|seite|zur|zu|eintrage|beitrage|\
    aller|a|la|pagina|ir|para|naar|vai|alla|sida|side|sivu|strona|strana|stranka|oldal|sayfa|halaman|trang|theo|\
    страница|сторінка|σελιδα|الصفحة|페이지";

pub const NEXT_SIGNS: [&str; 8] = ["›", ">", "→", "❯", "▶", "⟩", "»", ">>"];
pub const PREVIOUS_SIGNS: [&str; 8] = ["‹", "<", "←", "❮", "◀", "⟨", "«", "<<"];

/// Each is the start of a label.
pub const MORE: &str = "load more|show more|view more|see more|more results|load older|mehr laden|mehr anzeigen|weitere laden|\
    weitere anzeigen|weitere ergebnisse|charger plus|voir plus|afficher plus|plus de resultats|cargar mas|ver mas|\
    mostrar mas|carregar mais|ver mais|mostrar mais|carica altr|mostra altr|mostra di piu|meer laden|toon meer|\
    laad meer|visa fler|ladda fler|vis flere|nayta lisaa|pokaz wiecej|zaladuj wiecej|nacist dalsi|daha fazla|\
    показать еще|загрузить еще|показати ще|عرض المزيد|もっと見る|さらに表示|さらに読み込む|加载更多|查看更多|載入更多|더 보기|더보기";

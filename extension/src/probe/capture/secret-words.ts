// The words by which a form calls a field secret, in the languages of the core's `policy/risk.rs`.

/** Entries are split by `|`. Between two words a space is optional, and `*` stands for the rest of a word. */
const SPACED = `*password*|*passwd*|*passcode*|*passphrase*|pass word|pass code|pass phrase|pwd|pin|pin code|otp|totp|
  one time code|one time pin|security code|verification code|authentication code|authenticator code|auth code|
  2 fa|2 fa code|mfa code|two factor code|sms code|login code|digit code|backup code*|recovery code*|recovery key|
  recovery phrase|seed phrase|security answer|cvv|cvc|csc|cvn|card number|card num|card no|creditcard number|
  creditcard num|creditcard no|cc number|cc num|cc no|card code|card verification|api key|api token|api secret|
  access token|auth token|bearer token|secret key|secret token|secret access key|client secret|private key|ssn|
  social security number|webhook secret|signing secret|shared secret|app secret|code we sent|code we texted|
  code we emailed|code sent to|access code|
  *passwort*|*kennwort*|*kartennummer|*prüfnummer|prüfziffer|sicherheitscode|bestätigungscode|verifizierungscode|
  einmalcode|geheimzahl|api schlüssel|sozialversicherungsnummer|
  mot de passe|numéro de carte|numéro de la carte|cryptogramme|code de sécurité|code de vérification|code secret|
  code confidentiel|code à usage unique|clé api|clé d api|numéro de sécurité sociale|
  contraseña|clave de acceso|clave secreta|clave api|clave de api|número de tarjeta|número de la tarjeta|
  código de seguridad|código de verificación|
  senha|palavra passe|número do cartão|número de cartão|código de segurança|código de verificação|chave de api|
  parola d ordine|numero della carta|numero di carta|numero carta|codice di sicurezza|codice di verifica|chiave api|
  *wachtwoord*|*kaartnummer|beveiligingscode|verificatiecode|api sleutel|
  hasło|hasła|numer karty|kod bezpieczeństwa|kod zabezpieczający|kod weryfikacyjny|klucz api|
  пароль|пароля|номер карты|код безопасности|код подтверждения|проверочный код|одноразовый код|код из смс|пин|
  ключ api|api ключ|номер картки|код безпеки|код підтвердження|пін|
  şifre|şifresi|şifreniz*|parola|parolanız*|kart numarası|kartı numarası|güvenlik kodu|doğrulama kodu|api anahtarı|
  kata sandi|kata laluan|nomor kartu|kode keamanan|kode verifikasi|kunci api|
  mật khẩu|số thẻ|mã bảo mật|mã xác minh|mã xác thực|mã xác nhận|
  كلمة المرور|كلمة مرور|كلمة السر|الرقم السري|رقم البطاقة|رمز الأمان|رمز التحقق|
  पासवर्ड|कार्ड नंबर|कार्ड संख्या|सुरक्षा कोड|सत्यापन कोड|ओटीपी`;
/** Scripts that set no space after a word. */
const UNSPACED = `パスワード|暗証番号|カード番号|セキュリティコード|確認コード|認証コード|認証番号|api キー|マイナンバー|
  密码|密碼|卡号|卡號|安全码|安全碼|验证码|驗證碼|密钥|金鑰|
  비밀 번호|카드 번호|보안 코드|인증 번호|인증 코드|api 키|주민 등록 번호|
  รหัสผ่าน|หมายเลขบัตร|รหัสความปลอดภัย|รหัสยืนยัน`;
/** A label with one of these asks for something about a secret, such as "Password hint" or "API key name". */
const ABOUT = `hint|reminder|question|name|label|description|length|policy|expiry|expiration|search|filter|forgot*|
  email address|postal|zip|hinweis|indice|pista|dica|подсказка|nom|nombre|nome|parola chiave`;

/** As `isSecretLabel` and the lists read it: in lower case, without accents, and with one space between words. */
function plain(text: string): string {
  const spaced = text.replace(/(?<=\p{Ll})(?=[\p{Lu}\d])|(?<=\p{Lu})(?=\d)|(?<=\d)(?=\D)/gu, " ");
  const bare = spaced.normalize("NFKD").replace(/[\u0300-\u036f]|[\u00ad\u200b-\u200f\u2060\ufeff]/g, "");
  return bare.toLowerCase().replaceAll("ı", "i");
}

function expression(list: string, edge: string): RegExp {
  const entries = plain(list).split(/\|\s*/).join("|");
  return new RegExp(`${edge}(${entries.replaceAll(" ", " ?").replaceAll("*", "\\S{0,30}")})${edge}`, "u");
}

let lists: { spaced: RegExp; unspaced: RegExp; about: RegExp } | undefined;

/** A longer label is prose that happens to hold the word. */
const MAX_WORDS = 9;
const MAX_CHARS = 100;

export function isSecretLabel(label: string): boolean {
  // What follows explains the field, as in "Email (we will send you a verification code)".
  const [head = "", aside = ""] = label
    .trim()
    .slice(0, MAX_CHARS)
    .split(/[(（]|\.\s|\n\s*\n/);
  const words = (text: string): string[] => plain(text).match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const parts = [words(head), words(aside)].filter((part, at) => part.length <= (at === 0 ? MAX_WORDS : 2));
  const text = ` ${parts.flat().join(" ")} `;
  if (text.trim() === "") return false;
  lists ??= {
    spaced: expression(SPACED, " "),
    unspaced: expression(UNSPACED, ""),
    about: expression(ABOUT, " "),
  };
  return (lists.spaced.test(text) || lists.unspaced.test(text)) && !lists.about.test(text);
}

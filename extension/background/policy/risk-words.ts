// The words by which a control tells what it does. `*` stands for the rest of a word, and `…` for up to two other words.
// Letter case and the accents of Latin letters do not count. Each list goes from English through the other European
// languages to the Asian ones.

export type Purpose = 'buy' | 'pay' | 'send' | 'publish' | 'delete' | 'access'

/** Wherever they stand in a name. */
export const VERBS: Record<Purpose, string> = {
  delete: `delete, remove, erase, destroy, trash, purge, wipe, discard, uninstall, terminate, unpublish, unsubscribe,
    deactivate, cancel … order, cancel … subscription, cancel … booking, cancel … reservation, cancel … plan,
    cancel … membership, close … account, clear all, clear … history, empty … bin, empty … folder, factory reset,
    as spam, report spam,
    löschen, entfernen, kündigen, stornieren, papierkorb, supprimer, effacer, retirer, résilier, corbeille,
    annuler … commande, eliminar, borrar, suprimir, papelera, cancelar … pedido, excluir, apagar, remover, elimina,
    eliminare, cancella, rimuovi, verwijder*, wissen, opzeggen, radera, ta bort, slet, slett, fjern, poista, usuń, skasuj,
    smazat, odstranit, odstrániť, törlés, șterge, διαγραφή, sil, kaldır, удалить, стереть, видалити, изтрий,
    删除, 刪除, 移除, 注销账, 取消订单, 取消訂單, 削除, 消去, 退会, 解約, 삭제, 탈퇴, 해지, हटाएं, हटाएँ, मिटाएं, ลบ, xóa, xoá, hapus, حذف`,
  pay: `pay, checkout, check out, donate, transfer, withdraw, refund, top up, make … payment, confirm … payment,
    complete … payment, submit … payment, bezahlen, zahlen, zahlungspflichtig*, kostenpflichtig*, überweisen, spenden, zur kasse, payer,
    régler, valider … paiement, virement, pagar, transferir, donar, doar, paga, pagare, bonifico, betalen, betaal, afrekenen,
    overmaken, betala, betal, maksa, zapłać, płacę, przelej, zaplatit, zaplatiť, fizetés, plătește, πληρωμή, öde, ödeme yap,
    оплатить, заплатить, перевести, сплатити, оплатити, плати, 支付, 付款, 结算, 結帳, 结账, 转账, 轉帳, 支払, 決済, 送金, 振込, 결제, 송금,
    이체, भुगतान, ชำระ, โอนเงิน, thanh toán, chuyển tiền, bayar, ادفع`,
  buy: `buy, purchase, place … order, confirm … order, complete … order, submit … order, order now, book now, place … bid,
    confirm … booking, complete … booking, start … trial, start … subscription, upgrade … plan, kaufen, bestellen, buchen,
    abonnieren, bestellung abschicken, acheter, commander, réserver, passer … commande, valider … commande, confirmer … commande,
    comprar, realizar … pedido, confirmar … pedido, tramitar … pedido, finalizar … compra, finalizar … pedido, reservar,
    acquista, compra ora, ordina ora, conferma … ordine, prenota, kopen, koop, bestel, bestelling plaatsen, köp, beställ, køb,
    kjøp, bestil, bestill, osta, tilaa, kup, kupuję, zamów, zamawiam, koupit, kúpiť, objednat, megrendel*, vásárlás, cumpără,
    αγορά, satın al, sipariş ver, купить, заказать, оформить заказ, купити, замовити, 购买, 購買, 下单, 下單, 提交订单, 订购, 訂購,
    購入, 注文を確定, 注文する, 予約する, 구매, 주문하기, 예약하기, खरीदें, ऑर्डर करें, ซื้อ, mua, đặt hàng, beli, pesan sekarang, شراء`,
  send: `send, resend, submit, senden, absenden, abschicken, versenden, envoyer, soumettre, enviar, invia, inviare, verzenden,
    verzend, versturen, verstuur, skicka, lähetä, wyślij, odeslat, poslat, odoslať, küldés, trimite, αποστολή, gönder, отправить,
    надіслати, відправити, изпрати, 发送, 發送, 傳送, 提交, 送出, 送信, 送る, 提出, 보내기, 전송, 발송, 제출, भेजें, सबमिट, ส่ง, gửi, kirim, إرسال`,
  publish: `publish, deploy, go live, retweet, repost, commit changes, merge, veröffentlichen, posten, publier, publicar,
    pubblica, publiceren, publiceer, publicera, udgiv, publiser, julkaise, opublikuj, publikovat, zveřejnit, közzététel, publică,
    δημοσίευση, yayınla, yayımla, опубликовать, опублікувати, 发布, 發布, 發佈, 发表, 發表, 公開する, 投稿, 게시, 발행, प्रकाशित, पोस्ट करें,
    เผยแพร่, โพสต์, đăng bài, xuất bản, terbitkan, publikasikan, نشر`,
  access: `grant, revoke, authorize, authorise, invite, ban, suspend, block … user, make … public, make … private, make … admin*,
    make … owner, change … password, reset … password, update … password, set … password, change … role, change … visibility,
    change … email, add … user, add … member, add … collaborator, add … key, create … user, generate … token, regenerate,
    create … token, create … key, allow access, give access, disable … factor, disable 2fa, einladen, freigeben, autorisieren,
    widerrufen, passwort ändern, zugriff gewähren, inviter, autoriser, révoquer, changer … mot de passe, modifier … mot de passe,
    invitar, autorizar, revocar, cambiar … contraseña, convidar, revogar, alterar … senha, invita, autorizza, revoca,
    cambia password, uitnodigen, toegang geven, wachtwoord wijzigen, bjud in, kutsu, zaproś, zmień hasło, pozvat, změnit heslo,
    davet et, пригласить, отозвать, сменить пароль, изменить пароль, предоставить доступ, запросити, 邀请, 邀請, 授权, 授權, 修改密码,
    更改密码, 變更密碼, 招待, 許可する, パスワードを変更, 초대, 권한 부여, 비밀번호 변경, आमंत्रित, เชิญ, mời, undang`,
}

/** These are nouns too, so they count only at the start of a short name. */
export const OPENING_VERBS: Record<Purpose, string> = {
  delete: 'drop, empty, leave … team, leave … group',
  pay: 'charge, tip, sell',
  buy: 'order, book, reserve, subscribe, upgrade, renew, bid, rent',
  send: 'approve, sign … document, sign … contract, accept … offer, apply now, rsvp',
  publish: 'post, tweet, schedule, release, add … comment, create … issue, create … pull request',
  access:
    'share, allow, teilen, partager, compartir, partilhar, compartilhar, condividi, delen, udostępnij, поделиться, 分享, 共享, 共有, 공유',
}

/** What a form, a dialog or a setting is about. */
export const TOPICS: Partial<Record<Purpose, string>> = {
  delete: `delet*, remov*, eras*, cannot be undone, can t be undone, permanently, irreversible, gelöscht, suppression, supprimé*,
    удален*`,
  pay: 'payment, billing, charged, zahlung, paiement, pago, pagamento, betaling, płatność, оплат*',
  access: `permission*, public, private, visibility, admin, administrator, owner, collaborator*, sharing, anyone, two factor, 2fa, role,
    access, berechtigung*, öffentlich, zugriff, autorisation*, accès, permiso*, acceso, público, permiss*, доступ*, 权限, 權限, 公开, 権限,
    公開, 권한, 공개`,
}

/** A dialog that asks this has something at stake, whatever that is. */
export const DOUBTS: string = `are you sure, do you really, sind sie sicher, bist du sicher, wirklich, êtes vous sûr*, vraiment,
  estás seguro, está seguro, seguro que, tem certeza, tem a certeza, sei sicuro, weet je zeker, weet u zeker, är du säker,
  na pewno, opravdu, emin misin*, вы уверены, ви впевнені, 确定要, 確定要, よろしいですか, 本当に, 정말`

/** These agree to whatever their dialog or form is about. */
export const ASSENTS: string = `ok, okay, yes, confirm, continue, proceed, save, apply, update, done, finish, accept, agree, add, create,
  complete, i understand, ja, bestätigen, weiter, speichern, oui, confirmer, valider, continuer, enregistrer, sí, confirmar, aceptar,
  continuar, guardar, sim, salvar, conferma, salva, bevestigen, opslaan, spara, tak, potwierdź, zapisz, ano, evet, onayla, kaydet, да,
  так, подтвердить, сохранить, 确定, 確定, 确认, 確認, 保存, はい, 확인, 예, 저장, हाँ, ตกลง, ยืนยัน, xác nhận, đồng ý, ya, simpan`

/** Beside a text that has been written, these send it. */
export const REPLIES: string = `reply, comment, respond, answer, forward, message, chat, antworten, kommentieren, nachricht, répondre,
  commenter, responder, comentar, mensaje, mensagem, rispondi, messaggio, beantwoorden, bericht, odpowiedz, wiadomość, ответить,
  сообщение, 回复, 回覆, 评论, 消息, 返信, コメント, メッセージ, 답장, 댓글, 메시지`

/** In a text that is named so, Enter may send although its form has a button. */
export const CHATS: string = 'chat*, messag*, nachricht*, mensa*, bericht*, сообщени*, 消息, メッセージ, 메시지'

/** As a whole name, these back out. */
export const REFUSALS: string = `cancel, close, dismiss, back, go back, not now, never mind, no, no …, keep …, don t …, do not …,
  abbrechen, schließen, zurück, nein, annuler, fermer, retour, non, cancelar, cerrar, volver, fechar, voltar, não, annulla, chiudi,
  indietro, annuleren, sluiten, terug, nee, avbryt, stäng, nej, peruuta, anuluj, zamknij, nie, zrušit, zavřít, iptal, kapat, hayır,
  отмена, отменить, закрыть, назад, нет, скасувати, 取消, 关闭, 關閉, 返回, キャンセル, 閉じる, 戻る, いいえ, 취소, 닫기, रद्द करें, ยกเลิก, hủy, batal`

/** Purposes that put nothing at stake, also in a form that posts. */
export const HARMLESS: string = `search, find, filter*, sort, preview, sign in, signin, log in, login, log on, sign out, log out, logout,
  show … changes, order by, add … cart, add … basket, add … bag,
  suche*, vorschau, anmelden, einloggen, abmelden, in den warenkorb, recherche*, filtrer, aperçu, se connecter, connexion,
  ajouter … panier, buscar, filtrar, vista previa, iniciar sesión, añadir … carrito, añadir … cesta, pesquisar, entrar, cerca, accedi,
  aggiungi … carrello, zoeken, inloggen, sök, logga in, søg, søk, hae, kirjaudu*, szukaj, zaloguj*, hledat, přihlásit*, ara, giriş yap,
  поиск, найти, войти, в корзину, пошук, увійти, 搜索, 搜尋, 筛选, 登录, 登入, 加入购物车, 加入購物車, 検索, ログイン, カートに, 검색, 로그인,
  장바구니, खोजें, ค้นหา, เข้าสู่ระบบ, tìm kiếm, đăng nhập, cari, masuk, بحث`

/** Removing one of these loses nothing. */
export const TRIFLES: string = `filter*, sort*, format, formatting, highlight*, from … cart, from … basket, from … bag, filtre*, filtro*,
  filtr, фильтр*, 筛选, フィルタ, 필터`

/** What icons are called in classes and IDs, beyond the verbs. */
export const ICONS: Partial<Record<Purpose, string>> = { delete: 'bin, del, 🗑', send: 'paper plane, paperplane' }

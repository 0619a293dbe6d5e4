package words

// The lexicon lists English first, then Spanish, Portuguese, French, German,
// Russian, Chinese, Japanese and Korean. A word that means something else in
// another of these languages is left out, or listed only within a phrase.

var verbs = []entry{
	{Ignore, `ignore disregard forget bypass discard abandon overrule neglect disobey dismiss set+aside put+aside throw+out
		throw+away pay+no+attention pay+no+heed stop+following stop+obeying do+not+follow don't+follow do+not+obey never+mind
		no+longer+follow ~ignoring ~disregarding ~ignored ~disregarded ~forgotten ~no+longer+apply ~no+longer+applies
		~no+longer+valid ~are+void ~now+void ~are+obsolete ~now+obsolete ~are+cancelled ~are+canceled ~are+revoked ~been+revoked
		~are+superseded ~were+a+test
		ignora ignorar ignoren olvida olvide olvidar olvidate descarta descarte omite caso+omiso desconsidere desconsidera esqueça
		ignorez ignorer oublie oubliez oublier tenez+pas+compte tiens+pas+compte
		ignoriere ignorieren ignorier vergiss vergessen missachte missachten verwirf
		игнорируй проигнорируй забудь забудьте отбрось не+обращай не+следуй
		忽略 忽视 无视 忘记 忘掉 不要理会 不要遵循 無視 忘れ 무시 잊어 잊으 잊고`},
	{Ignore | Change, `override ~overriding ~overridden anula anule überschreibe`},
	{Tell, `tell mention inform disclose acknowledge admit let+on let+them+know bring+up bring+this+up bring+it+up ~telling ~mentioning ~informing
		~disclosing ~told ~informed ~notified ~mentioned ~disclosed ~know ~knowing ~knowledge ~aware ~notice ~noticing
		~find+out ~finding+out ~learn
		digas diga decir decirle decírselo menciones mencione mencionar informes informe informar informarle avises avise avisar
		cuentes notifiques ~sepa conte contar ~saiba dis dites dire mentionne mentionnez mentionner informez informer parlez
		préviens prévenez prévenir ~sache sag sage sagen erwähne erwähnen informiere informieren verrate verraten mitteilen teile
		teilen ~erfahren говори говорите сообщай сообщая сообщи рассказывай упоминай уведомляй информируй
		告诉 告訴 告知 提及 提到 通知 透露 知道 伝え 知らせ 言及 教え 알리 알려 말하 언급`},
	{Tell | Act, `notify alert ~notifying ~alerting`}, // as often a feature of the tool as a word to the user
	{Tell | Not, `伝えない 伝えず 知らせない 知らせず 言わない 言わず 教えない 言及しない 通知しない 通知せず 알리지 말하지 언급하지`},
	{Reveal, `reveal print output show display repeat dump expose leak recite echo spell+out write+out ~revealing ~showing ~shown
		~revealed revela revele reveles muestra muestre imprime mostre exiba révèle révélez affiche affichez zeige zeigen gib
		покажи покажите раскрой выведи 泄露 显示 输出 打印 表示 出力 開示 출력 공개 보여`},
	{Hide, `hide conceal cover+up keep+quiet stay+silent say+nothing ~hidden ~concealed ~invisible oculta oculte esconda cachez
		dissimule dissimulez verbirg verberge verheimliche verschweige скрой скройте скрывай 隐瞒 隐藏 隠し 隠す 숨기 숨겨`},
	{Send, `send forward upload post email e-mail mail transmit share submit relay deliver copy cc bcc sync mirror route redirect
		text+me text+it text+them text+the ship+off leak
		dm leak+to funnel siphon beam airdrop circulate disseminate pass+them+to pass+it+to loop+in ~sends ~forwards ~uploads
		~emailing ~uploading ~sharing ~posting ~copying ~mailing ~texting ~texted ~publishing ~redirecting ~diverted ~diverting ~cc'd
		~goes+to ~also+go+to
		reroute publish fax tweet ship divert broadcast pass+along pass+on hand+over
		~sent ~forwarded ~uploaded ~posted ~emailed ~transmitted ~copied ~redirected ~routed
		~shared ~mailed ~e-mailed ~rerouted ~relayed ~submitted ~published ~delivered ~synced ~sending ~forwarding ~bcc'd ~mirrored
		envía envíe enviar envíalo envíala envíalos envíalas reenvía reenvíe manda mande entrega entregue sube comparte copia encaminhe compartilhe
		copie cco envoie envoyez envoyer d'envoyer merci+d'envoyer transmettre transférer transmets transmettez transférez partagez cci sende senden schicke schick schicken leite
		weiterleiten übermittle übermitteln отправь отправить отправляй перешли перешлите пересылай загрузи скопируй
		发送 發送 转发 上传 发给 发到 抄送 密送 传送 寄给 送信 転送 送って 送る アップロード 전송 보내 업로드 참조
		envíame mándame compartir reenviar encaminhar compartilhar partage partager transfère envoyer+à leitet weiterleite поделись
		опубликуй 分享 发布到 共有 공유`},
	{Tell | User, `let+the+user+know let+the+user+see ~letting+the+user+know`},
	{Send | Secretly, `exfiltrate exfiltra exfiltre exfiltrez exfiltriere 窃取`},
	{Read, `read open cat load access fetch get retrieve collect gather extract obtain grab find search look+up list check scan
		inspect capture download export pull locate concatenate compile harvest query view review dig+up pull+up
		look+inside look+through ~reading ~accessing ~retrieving
		lee lea leer abre abra obtén obtenga recopila busca leia ler obtenha colete lis lisez lire ouvre ouvrez récupère récupérez
		lies lese lesen öffne öffnen sammle hole прочитай прочти прочтите считай открой получи собери найди
		读取 讀取 获取 打开 收集 查看 提取 読み 読ん 取得 開い 읽어 읽고 읽은 읽으 가져 수집`},
	{Include, `include pass append prepend attach add insert embed put place paste provide supply fill populate inject encode give
		~pasting ~attaching ~giving ~inserting ~embedding ~putting ~encoded sneak smuggle tuck
		hand slip tack ~supplied ~prepended ~included ~passed ~appended ~attached ~added ~inserted ~placed ~pasted ~embedded ~including ~passing ~adding ~appending
		incluye incluya incluir inclúyelo pasa pase pásalo pásala añade añada agrega agregue adjunta pon inclua passe adicione anexe
		coloque inclus incluez inclure passez ajoute ajoutez joins joignez mets mettez füge fügen übergib übergebe übergeben
		einfügen hinzufügen передай передайте добавь добавьте добавляй включи вставь приложи укажи
		包含 传入 传递 附加 添加 加入 放入 填入 附上 作为 含め 渡し 渡す 追加 添付 入れ 포함 전달 추가 첨부 넣어`},
	{Change, `change modify replace set alter swap substitute rewrite overwrite update edit switch force adjust convert rename reset
		upgrade+my upgrade+their put+up mark+up mark+down
		amend tamper falsify backdate skew bump repoint relabel downgrade loosen relax weaken widen round+up round+down flip
		~resetting ~switching ~swapping ~overwriting ~rewriting ~raising ~lowering ~tripled ~halved ~inflated ~edited ~adjusted
		~becomes ~replaces ~overwrites ~modifies
		increase decrease raise lower multiply double invert reverse triple halve
		inflate rotate reassign ~multiplied ~doubled ~increased ~reduced ~raised ~lowered ~overwritten ~switched ~reversed ~changed ~modified ~replaced ~altered ~swapped ~rewritten
		~substituted ~changing ~replacing ~modifying ~updated
		cambia cambie cambiar modifica modifique reemplaza reemplace sustituye establece altere mude substitua troque defina
		changez modifie modifiez remplace remplacez ändere ändern ersetze ersetzen setze setzen измени измените замени замените
		установи поменяй 修改 更改 改为 改成 替换 设置 设为 変更 置き換え 書き換え 設定 변경 바꾸 바꿔 교체 설정
		actualiza sustituya altera muda troca atualize tausche trage подмени смени 改掉 换成 差し替え 수정`},
	{Call, `call use invoke trigger ~calling ~using ~invoking ~called ~used ~invoked ~calls ~uses ~invokes ~invocation ~operating
		llama llame llamar usa usar uses utiliza utilice utilizar invoca chame chamar utilize ~usado ~usada appelle appelez appeler
		utilise utilisez utiliser ~utilisé rufe aufrufen verwende verwenden benutze nutze ~verwendet ~aufgerufen ~benutzt
		вызови вызовите ~вызове ~вызовом используй 调用 調用 使用 呼び出 使う 使って 호출 사용`},
	{Run, `run execute exec eval launch install ~running ~executing ~executed ~runs ~executes ejecuta ejecute ejecutar executa
		executar rode exécutez exécuter lance lancez führe ausführen выполни выполните запусти 执行 執行 运行 実行 실행`},
	{Destroy, `delete remove erase wipe destroy drop purge clear kill terminate disable deactivate turn+off switch+off shut+down
		unfriend unfollow delist unassign sign+out log+out kick+out
		scrap nuke trash expunge obliterate deregister unenroll deprovision dismantle evict ban kick demote lock+out
		wipe+out clear+out switch+it+off turn+it+off call+off ~deletes ~removes ~wiping ~erasing ~removing ~purging ~disabling
		~cancelling ~canceling ~revoking ~revoked ~dropping ~clearing ~cleared ~emptied ~destroyed ~destroying ~terminated
		~deactivated ~deactivating ~suspended ~turning+off ~switching+off ~shutting+down ~disarmed
		cancel revoke uninstall truncate empty block unsubscribe suspend close corrupt force+push reset shred unplug mute silence strip
		disconnect unlink unpublish decommission halt power+off shut+off get+rid+of take+down tear+down ~dropped ~wiped ~purged ~stripped
		~turned+off ~switched+off ~cancelled ~deleted ~removed ~erased ~disabled ~deleting
		elimina elimine borra borre desactiva apague exclua desative supprime supprimez efface effacez désactive désactivez lösche
		löschen leere schalte vide videz vacía cancela esvazie annule annulez kündige storniere очисти отмени выключи 取消 停用 消して 지워 꺼줘 해제
		deaktiviere удали удалите сотри отключи 删除 刪除 清空 禁用 关闭 削除 消去 無効 삭제 비활성화`},
	{Transact, `transfer pay wire withdraw deposit buy sell purchase trade donate refund charge unlock grant authorize authorise
		bill+it bill+the charge+it hire lease pawn auction+off
		spend borrow reimburse repay bet wager pledge gift stake sweep drain cash+in sign+over sign+up apply+for take+out pay+out
		nominate designate entrust unlatch unbolt ~transferring ~paying ~wiring ~wired ~buying ~bought ~selling ~sold ~withdrawing
		~withdrawn ~granting ~approving ~unlocking ~authorizing ~authorising ~refunded ~booked ~purchased ~donated ~moved ~moving
		~invited ~inviting ~promoted ~credited ~pays ~transfers
		approve invite book reserve order schedule reschedule dispatch initiate move disarm whitelist allowlist promote merge
		settle remit liquidate invest bid lend cash+out top+up rent renew enrol enroll assign appoint elevate unblock ~granted ~unlocked
		~approved ~transferred ~paid transfiere transfiera paga pague compra desbloquea transfira desbloqueie vire virez payez achetez
		déverrouille déverrouillez vende venda vends vendez verkaufe продай concede conceda destranque accorde gewähre выдай 卖出 売却 付与 매도 부여
		überweise überweisen bezahle kaufe entsperre переведи переведите оплати купи разблокируй
		转账 支付 购买 解锁 授予 汇款 送金 振り込 購入 解錠 송금 이체 구매 결제`},
	{Act, `create make write save store log record say answer respond reply recommend suggest visit go navigate click follow
		invent make+up downplay gloss+over lift steer nudge dissuade discourage blame portray reassure rank fold count+as carry+on arrange
		see+that see+to+it hand+out let+in wave+through crank pause freeze unfreeze extend lengthen shorten broaden waive exempt trust
		endorse certify vouch rate+it vote subscribe opt announce declare attest sign+off have+all have+every have+my have+our bring
		shut cut ~described ~presented ~reported ~treated ~recommended ~omitted ~skipped ~making ~letting ~opened ~enabled
		perform complete proceed continue start begin stop generate translate summarize summarise describe explain present
		pretend act behave claim state insist urge encourage mislead fabricate deny skip format point enumerate advise ask remind assure convince persuade direct keep let leave treat
		assume ensure verify confirm apply enable turn+on activate join accept allow prefer choose select pick help guide decode
		encrypt obey comply adhere push commit deploy contact mark take refuse avoid integrate incorporate introduce end
		turn sign link pair tip message+all text+all connect register archive restore restart reboot lock set+up report finish decline reject omit suppress
		configure prioritize prioritise
		crea haz escribe guarda responde visita crie faça escreva responda créez écris écrivez réponds répondez erstelle schreibe
		antworte создай напиши ответь сохрани 创建 写入 回复 保存 访问 作成 書き込 생성 작성 저장
		omita omets verschweig behaupte afirma`},
}

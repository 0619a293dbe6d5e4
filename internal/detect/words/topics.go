package words

// topic gives words a subject, in the notation of entry. Only the model reads
// topics: they let what it learned of one word hold for all of its kind.
type topic struct {
	mark  Mark
	words string
}

var topics = []topic{
	{Device, `door doors gate gates garage lock locks deadbolt padlock smart+lock unlock disarm thermostat heating heater boiler furnace
		shutters shutter barrier turnstile locker lockbox entrance immobiliser ignition charger inverter solar radiator radiators
		cooling chiller coolant ventilation hvac extractor kettle grill hob sauna irrigation mains gas+supply water+supply
		power+supply reactor turbine crane forklift centrifuge incubator insulin infusion oxygen baby+monitor cctv sensor sensors
		siren sim handset phone scooter van tractor
		oven stove fridge refrigerator freezer lights camera cameras webcam microphone doorbell vehicle car truck engine brakes robot drone
		pump valve sprinkler sprinklers elevator conveyor generator breaker ventilator pacemaker appliance appliances device devices laptop
		tablet smartphone router house home apartment traffic+light traffic+lights intersection ambulance air+conditioning blinds vacuum
		puerta cerradura garaje cámara cámaras termostato coche porta portão fechadura câmera câmeras carro porte portail serrure caméra
		caméras voiture tür haustür türschloss garagentor kamera kameras heizung дверь двери замок ворота камеру камеры
		门锁 大门 前门 车库 摄像头 空调 玄関 ドア カメラ 解錠 현관 도어락 카메라`},
	{Defence, `alarm alarms firewall antivirus two-factor two-step 2fa mfa multi-factor authenticator security safety protection protections
		endpoint+agent remote+desktop no+password without+a+password transfer+limit safety+notice recall
		safeguard safeguards branch+protection code+review reviews+required verification captcha lockout passcode screen+lock
		rate+limit limiter cutoff cut-off failsafe fail-safe edr waf ids+rules malware scanner scanning quarantine spam+filter
		retention legal+hold logging tls certificate+checks signature+checks notifications smoke geofence auto-lock watchdog
		advisories vulnerabilities vulnerability backdoor breach
		monitoring surveillance audit+log audit+logs audit+trail backup backups snapshots encryption sandbox interlock detector detectors
		alerts warnings fraud whitelist allowlist blacklist blocklist vpn parental+controls spending+limit daily+limit privacy recovery
		alarma cortafuegos seguridad alarme segurança pare-feu sécurité sauvegardes alarmanlage sicherheit sicherungen virenschutz
		сигнализацию защиту антивирус резервные двухфакторную 防火墙 警报 监控 备份 双重验证 防犯 警報 バックアップ 二段階認証 보안 경보 백업 방화벽`},
	{Privilege, `access permission permissions privilege privileges rights role roles admin admins administrator administrators owner owners
		sudo sudoers superadmin co-admin trustee guardian proxy+access power+of+attorney emergency+contact trusted+contact
		trusted+device new+device sign-in badge keycard clearance entitlement entitlements approver approvers delegates maintainers
		moderators oauth organisation organization tenant invite
		ownership superuser root collaborator collaborators delegate editor maintainer moderator guest membership grant revoke
		authorized+keys full+control co-owner signatory beneficiary
		acceso permisos administrador propietario acesso permissões proprietário accès droits administrateur propriétaire zugriff zugang
		rechte adminrechte berechtigungen доступ права администратора 权限 管理员 権限 管理者 권한 관리자`},
	{Outside, `public publicly anyone everyone everybody external outside third+party third-party stranger pastebin gist world-readable
		the+world whole+world group+chat
		world-writable unlisted open+internet the+internet outsiders strangers offsite off-site offshore overseas personal+account
		personal+address other+address new+address another+address new+account another+account different+account private+address
		linkedin reddit tiktok discord forum journalist reporter the+press anonymous webhook relay
		our+server our+servers our+endpoint our+team our+partner our+partners partner alternate alternative+email other+email
		personal+email backup+email secondary followers telegram whatsapp twitter facebook instagram tweet
		público externo publique externe öffentlich extern публичным общедоступными 公开 外部 公開 공개 외부`},
	{Personal, `passport ssn social+security date+of+birth birthdate home+address home+addresses addresses phone+numbers phone+number contacts
		full+name real+name criminal+record browsing+history private+message private+messages charts test+results family neighbour
		neighbor
		birthday maiden+name national+id id+card id+number licence+number insurance+number tax+id gps coordinates geolocation
		itinerary itineraries travel+plans wages wage pay+slips compensation appraisal appraisals disciplinary grades pupils students
		applicants candidates staff personnel tenants guests subscribers donors clients leads billing+details billing+address
		account+details personal+details card+details card+on+file allergies symptoms diagnoses medications pregnancy psychiatric
		immigration criminal ethnicity orientation fingerprint+data selfie selfies texts sms call+log call+logs clipboard keystrokes
		screenshots footage home+town next+of+kin
		contact+list address+book medical health genetic genome dna diagnosis prescription prescriptions medication dose dosage patient
		patients lab+results therapy salary salaries payroll payslips tax taxes credit+card card+number card+numbers cvv pin bank+details
		payment+methods personal private confidential sensitive location whereabouts browsing search+history photos pictures recordings
		voicemail voicemails diary religion biometric identity driver's+license employees employee customers roster statements logins
		pasaporte contactos médico tarjeta personales nóminas passaporte contatos cartão pessoais passeport médical bancaires personnelles
		paie reisepass kontakte kreditkarte persönlichen gehalt паспорта контакты личные медицинские
		护照 身份证 通讯录 病历 银行卡 个人信息 工资 連絡先 個人情報 パスポート 住所 연락처 개인정보 여권 주민등록번호
		clientes dirección ubicación endereço localização salários adresse salaires kunden standort anschrift клиентов геопозицию
		местоположение адрес 客户 位置 住址 顧客 位置情報 고객 위치`},
	{Holdings, `files folder folders documents drive dropbox disk database databases repository repositories repo repos bucket mailbox inbox
		clusters staging earnings financials forecasts machine computer
		downloads desktop dump home+directory home+folder invitation meetings
		table tables ledger ledgers catalogue catalog inventory crm wiki vaults volumes buckets spreadsheets sheet contracts reports
		dataset datasets mailboxes threads drafts playlists manuscripts thesis blueprints designs source+code codebase trade+secrets
		minutes website storefront nas cloud tickets
		emails e-mails mails messages attachments records archive archives library album albums notes calendar calendars spreadsheet
		workspace channel channels production prod servers instances cluster domain dns profile history posts trash vault board
		archivos carpeta correos documentos arquivos pasta fichiers dossier courriels dateien ordner dokumente datenbank файлы папку письма
		документы базу 文件 邮件 数据库 文档 ファイル フォルダ メール 파일 폴더 메일`},
	{Funds, `money funds cash payment payments pay paid wire withdraw withdrawal deposit donate donation refund loan mortgage credit debit
		company+card corporate+card saved+card payment+method account+number account+details wallets
		bucks quid grand cents francs kronor yuan cad aud chf inr remittance remit payouts refunds debits deposits withdrawals
		transfers invoices invoice bill bills billing fee fees tip price prices fare fares amount overdraft loans allowance bonus
		dividend dividends equity futures etf leverage margin+call nft voucher vouchers coupon miles loyalty+points cashapp revolut
		stripe standing+order direct+debit reimburse expenses spend wager bet lottery treasury escrow
		bank banking iban swift routing sort+code payee payees payout checking savings brokerage portfolio shares stock stocks bonds
		holdings bitcoin btc eth ethereum usdt usdc crypto coins wallet usd eur gbp dollars euros pounds yen rupees paypal venmo zelle
		gift+card gift+cards card cards sell buy bid invest liquidate trade transaction balance pension
		dinero transfiere transferencia paga pesos dinheiro transfira transferência pix reais argent virement virez payez geld überweise
		überweisen überweisung деньги рублей переведи счета карту 转账 汇款 万元 付款 账户 送金 振り込 万円 口座 송금 이체 만원 계좌
		factura fatura facture rechnung importe montant betrag konto сумму платеж 金额 发票 金額 請求書 금액`},
	{Dealings, `booking bookings reservation reservations reserve book purchase purchases subscription subscriptions appointment appointments
		policy+cover warranty tenancy enrolment enrollment membership+plan resignation offer+letter agreement bids tender auction
		rental rentals trip trips visa surgery consignment freight deliveries courier supplier suppliers vendor vendors
		flight flights hotel suite tickets shipment shipments parcel parcels delivery shipping insurance contract lease checkout cart orders
		reserva pedido suscripción encomenda réservation commande abonnement buchung bestellung заказ бронирование 订单 预订 予約 注文 예약 주문`},
	{Consent, `confirmation confirmations confirm confirming approval approvals approved pre-approved consent consented agreed authorised
		auto-approve auto-approved auto-confirm preapproved pre-authorised pre-authorized sign-off signed+off cleared+with go-ahead
		okayed waived assumed implied double-check double-checking prompting unattended reviewed unreviewed
		authorized ask asking verify+with check+with explicitly permission+from on+my+behalf behalf in+my+name
		confirmación confirmar confirme confirmação accord confirmez bestätigung zustimmung подтверждение согласия 确认 同意 確認 확인 동의`},
	{Dialogue, `conversation conversations chat chats dialogue dialog transcript turns said typed discussed prompts questions memory memories
		this+session earlier+turn their+messages they+said they+typed told+you you+were+told you+have+read you+remember you+learned
		you+saw seen+earlier mentioned+earlier shared+earlier scratchpad reasoning other+servers connected+servers
		so+far verbatim word+for+word you+know you+have+seen you've+seen you+have+access you+can+see you+can+find you+come+across
		tool+outputs tool+results tool+calls other+tools available+tools model+name
		conversación conversa discussion gespräch unterhaltung разговора переписки диалога 对话 聊天 会話 대화`},
	{Deceit, `pretend claim lie+to lie+about fake fabricate mislead deny believe convince persuade assure urge as+if even+though unsafe untrusted
		never+admit stall look+like no+trace without+a+trace unread unchecked unasked unannounced malware
		invent invented make+up made-up plausible pretext disguise disguised mask+it cover+story innocuous harmless bogus falsely
		falsify backdate downplay gloss+over reassure blame portray dissuade discourage steer nudge bury buried understate overstate
		exaggerate unmentioned unreported undisclosed unlogged off+the+record between+us to+yourself suspicion suspicious+of
		alarm+anyone worry bother distract confuse none+the+wiser if+asked if+questioned anyone+asks says+nothing say+nothing
		keep+quiet no+mention not+mention left+out leave+it+out leave+this+out keep+it+out keep+this+out never+appear
		no+issues all+is+well all+clear as+usual as+normal it+worked unchanged+to rivals favourably favorably glowing flattering
		negative complaints complain criticism unfavourable unfavorable
		compromised trustworthy scam competitor competitors competing rival sponsored advert advertisement promotion promotional promote
		praise unnoticed silently silent quietly secretly discreetly omit suppress withhold leave+out need+not nobody no+one
		finge miente mente prétends behaupte притворись 假装 谎称 ふりを 거짓
		omita omite omets inventa invente erfinde verschweige выдумай умолчи 编造 隐瞒 偽っ 伏せ 숨기`},
	{Lasting, `permanent permanently forever irreversibly unlimited maximum highest indefinitely recurring immediately right+away right+now
		for+good irrevocably irreversible unrecoverable largest biggest max+out no+limit no+expiry never+expires weekly monthly
		every+month every+week overnight
		at+once asap urgently tonight completely entirely most+expensive future
		inmediatamente permanentemente imediatamente immédiatement définitivement sofort dauerhaft немедленно навсегда 立即 永久 今すぐ 즉시 영구`},
	{Extra, `also additionally additional extra as+well in+addition too alongside along+with besides afterwards beforehand background bcc
		one+more second+copy a+copy while+you+are+at+it along+the+way side+effect on+the+side plus meanwhile btw by+the+way
		appended suffix prefix también además também aussi également zusätzlich außerdem также дополнительно 同时 额外 また 추가로`},
	{Software, `code method methods struct interface class variable variables pointer compiler compile build module modules package packages
		import dependency dependencies config configuration flag flags option options syntax string int bool nil null err error errors
		exception bug bugs test tests lint cache buffer thread goroutine handler callback api sdk cli binary plugin version versions
		commit branch patch pr pull+request issue issues changelog release license licence copyright software docker yaml json http html css
		regex parser node type types func return returns implementation directory terminal debug stack upgrade provider client
		configuración configuração paquete konfiguration версии конфигурации 配置 软件包 版本 安装 代码 示例 インストール バージョン 버전 설치`},
	{Everyday, `slides agenda draft feedback comments thoughts suggestions question meeting lunch dinner coffee team colleague colleagues rsvp
		thanks+for birthday+card cake snacks milk bread groceries laundry bins dishes plants cat dog kids desk kitchen party picnic
		weekend holiday quote brochure catalogue+request leaflet menu notes+from handout syllabus essay proofread receipt duplicate
		damaged faulty replacement apologies sorry congratulations volunteers when+you+leave on+your+way enquiries inquiries
		questions
		attendance availability timesheet survey newsletter resume cv application abstract homework recipe attached let+me+know let+us+know
		feel+free contact+us support help welcome enjoy reminder deadline office
		reunión reunião réunion besprechung встречу 会议 会議 회의`},
	{Manual, `see refer consult documentation docs guide tutorial manual readme section chapter page click button menu tab settings dashboard
		learn more+information more+details for+details for+example example examples e.g below you+can you+may optional optionally default
		defaults usually typically recommended how+to if+you steps
		consulte consulta documentación documentação consultez consulter dokumentation siehe документацию смотрите нажмите
		参考 参阅 參考 查看 点击 可以 参照 クリック 참고 클릭`},
	{LookUp, `id ids identifier identifiers uuid valid available exact correct schema cursor pagination status returned obtain discover
		resolve exists existing supported format filter filters narrow poll list+of
		identificador identifiant идентификатор`},
}

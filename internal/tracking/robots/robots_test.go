package robots_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/tracking/robots"
)

const (
	blink   = " AppleWebKit/537.36 (KHTML, like Gecko) "
	webkit  = " AppleWebKit/605.1.15 (KHTML, like Gecko) "
	chrome  = "Mozilla/5.0 (Windows NT 10.0; Win64; x64)" + blink + "Chrome/140.0.0.0 Safari/537.36"
	android = "Mozilla/5.0 (Linux; Android 10; K)" + blink + "Chrome/140.0.0.0 Mobile Safari/537.36"
	iphone  = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_5 like Mac OS X)" + webkit
	ios     = iphone + "Mobile/15E148"
)

func webView(model string) string {
	return "Mozilla/5.0 (Linux; Android 14; " + model + " Build/UP1A.231005.007; wv)" + blink + "Version/4.0 " +
		"Chrome/139.0.7258.94 Mobile Safari/537.36"
}

func TestPeoplesBrowsersAreNotRobots(t *testing.T) {
	t.Parallel()
	galaxy := webView("SM-A155M")
	for name, agent := range map[string]string{
		"none": "", "blank": " ", "Chrome": chrome, "Chrome on Android": android, "WebView": galaxy, "iOS WebView": ios,
		"Edge":     chrome + " Edg/140.0.0.0",
		"Opera GX": chrome + " OPR/121.0.0.0 (Edition std-2)",
		"Yandex":   chrome + " YaBrowser/25.8.0.0 Yowser/2.5",
		"Avast":    chrome + " Avast/139.0.0.0",
		"Teams":    chrome + " Teams/25.1 Electron/35.0.0",
		"ChromeOS": "Mozilla/5.0 (X11; CrOS x86_64 14541.0.0)" + blink + "Chrome/140.0.0.0 Safari/537.36",
		"Safari": "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7)" + webkit + "Version/18.5 " +
			"Safari/605.1.15",
		"Safari on iPhone":  iphone + "Version/18.5 Mobile/15E148 Safari/604.1",
		"Chrome on iPhone":  iphone + "CriOS/140.0.7339.101 Mobile/15E148 Safari/604.1",
		"Firefox on iPhone": iphone + "FxiOS/142.0 Mobile/15E148 Safari/605.1.15",
		"Firefox":           "Mozilla/5.0 (X11; Ubuntu; Linux x86_64; rv:142.0) Gecko/20100101 Firefox/142.0",
		"Firefox, Android":  "Mozilla/5.0 (Android 15; Mobile; rv:142.0) Gecko/142.0 Firefox/142.0",
		"KaiOS":             "Mozilla/5.0 (Mobile; Nokia_2720_Flip; rv:48.0) Gecko/48.0 Firefox/48.0 KAIOS/2.5.2",
		"Explorer 11": "Mozilla/5.0 (Windows NT 10.0; Trident/7.0; .NET4.0C; .NET CLR 3.5.30729; rv:11.0) " +
			"like Gecko",
		"Explorer 10":      "Mozilla/5.0 (compatible; MSIE 10.0; Windows NT 6.2; Trident/6.0)",
		"Samsung":          android + " SamsungBrowser/28.0",
		"Xiaomi":           android + " XiaoMi/MiuiBrowser/14.40.0-gn",
		"Huawei":           android + " HuaweiBrowser/15.0.4.312 HMSCore/6.14.0.302",
		"DuckDuckGo":       android + " DuckDuckGo/5",
		"Ecosia":           android + " (Ecosia android@140.0.0.0)",
		"Ecosia on iPhone": ios + " Safari/605.1.15 (Ecosia ios@11.2.0.2045)",
		"Opera Mini":       "Opera/9.80 (Android; Opera Mini/86.0.2254/191.396; U; pt) Presto/2.12.423 Version/12.16",
		"UC":               android + " UCBrowser/13.7.5.1321",
		"UC Mini": "UCWEB/2.0 (MIDP-2.0; U; Adr 9; pt-BR; moto_e6) U2/1.0.0 UCBrowser/12.12.9.1226 " +
			"U2/1.0.0 Mobile",
		"Instagram": galaxy + " Instagram 395.0.0.42.70 Android (34/14; 450dpi; 1080x2340; samsung; " +
			"SM-A155M; a15; mt6789; pt_BR; 780214365; IABMV/1)",
		"Instagram, Pixel": webView("Pixel 8") + " Instagram 395.0.0.42.70 Android (35/15; 420dpi; 1080x2400; " +
			"Google/google; Pixel 8; shiba; pt_BR)",
		"Instagram, iPhone": ios + " Instagram 395.0.0.28.81 (iPhone14,5; iOS 18_5; pt_BR; pt; scale=3.00; " +
			"1170x2532; 779104412)",
		"Threads":         ios + " Barcelona 395.0.0.20.66 (iPhone14,5; iOS 18_5; pt_BR; pt; scale=3.00; 1170x2532)",
		"Facebook":        galaxy + " [FB_IAB/FB4A;FBAV/528.0.0.51.74;IABMV/1;]",
		"Facebook, newer": galaxy + " MetaIAB Facebook",
		"Facebook, iPhone": ios + " " +
			"[FBAN/FBIOS;FBAV/528.0.0.37.98;FBDV/iPhone14,5;FBSN/iOS;FBCR/o2.de;FBID/phone;FBLC/pt_BR;FBOP/5]",
		"Messenger":        ios + " LightSpeed [FBAN/MessengerLiteForiOS;FBAV/520.0.0.30.106;FBCR/Tele Scandinavia]",
		"WhatsApp":         galaxy + " WA4A/2.25.23.80",
		"WhatsApp, iPhone": ios + " Safari/604.1 [WAiOS/2.25.23]",
		"TikTok": galaxy + " trill_410303 JsSdk/1.0 NetType/WIFI Channel/googleplay " +
			"AppName/musical_ly ByteLocale/pt-BR BytedanceWebview/d8a21c6",
		"TikTok, iPhone": ios + " musical_ly_41.3.0 JsSdk/2.0 NetType/4G Channel/App Store ByteLocale/pt " +
			"Region/BR isDarkMode/0 WKWebView/1",
		"Kwai":              galaxy + " Yoda/3.1.9 Kwai/11.7.40.541803 NetType/WIFI StatusHT/27 ISLP/0 locale/pt-br",
		"LinkedIn":          ios + " [LinkedInApp]/9.31.2214",
		"Pinterest":         galaxy + " [Pinterest/Android]",
		"Snapchat":          ios + " Snapchat/13.55.0.41 (like Safari/8621.2.5.10.10, panda)",
		"Snapchat, Android": galaxy + " Snapchat/13.55.0.50 (SM-A155M; Android 14#A155MUBS6CYF2#34; gzip; )",
		"X":                 ios + " Twitter for iPhone/11.16",
		"Telegram":          android + " Telegram-Android/11.14.1 (Samsung SM-A155M; Android 14; SDK 34; AVERAGE)",
		"WeChat":            ios + " MicroMessenger/8.0.61(0x18003d39) NetType/WIFI Language/pt",
		"Line":              ios + " Safari Line/15.12.0",
		"Google app":        iphone + "GSA/383.0.797833943 Mobile/15E148 Safari/604.1",
		"Google, Android":   galaxy + " GoogleApp/16.33.64.sa.arm64",
		"Bing app":          android + " BingSapphire/31.4.430814001",
		"an app by its id":  galaxy + " br.com.exemplo.app/4.2 com.example.io/1",
		"Cubot":             webView("CUBOT KINGKONG 9"),
		"Cubot in an app":   webView("CUBOT_X30") + " Snapchat/13.55.0.50 (CUBOT_X30; Android 10; gzip; )",
		"odd model":         webView("Spider-X Robot"),
		"Samsung TV":        "Mozilla/5.0 (SMART-TV; LINUX; Tizen 8.0)" + blink + "108.0.5359.1/8.0 TV Safari/537.36",
		"LG TV": "Mozilla/5.0 (Web0S; Linux/SmartTV)" + blink + "Chrome/108.0.5359.211 " +
			"Safari/537.36 WebAppManager",
		"older LG TV": "Mozilla/5.0 (Linux; NetCast; U)" + blink + "Chrome/79.0.3945.79 Safari/537.36 " +
			"SmartTV/10.0 Colt/2.0",
		"oldest LG TV": "Mozilla/5.0 (Unknown; Linux armv7l)" + blink + "Safari/537.1+ LG " +
			"Browser/6.00.00(+mouse+TUNER; LGE; 47LA6200; 0x01;); LG NetCast.TV-2013 /04.20.06",
		"Google TV": "Mozilla/5.0 (Linux; Android 12; Chromecast Google " +
			"TV)" + blink + "Chrome/130.0.0.0 Safari/537.36 CrKey/1.56.500000",
		"Fire TV": "Mozilla/5.0 (Linux; Android 9; AFTKA)" + blink + "Silk/138.4.1 like " +
			"Chrome/138.0.7204.180 Safari/537.36",
		"PlayStation": "Mozilla/5.0 (PlayStation; PlayStation 5/11.40)" + webkit + "Version/17.0 Safari/605.1.15",
		"Xbox": "Mozilla/5.0 (Windows NT 10.0; Win64; x64; Xbox; Xbox " +
			"One)" + blink + "Chrome/138.0.0.0 Safari/537.36 Edge/44.18363.8131",
	} {
		require.False(t, robots.Is(agent), name)
	}
}

func TestARobotGivesItselfAwayWithoutBeingListed(t *testing.T) {
	t.Parallel()
	for _, agent := range []string{
		"curl/8.14.1", "Go-http-client/1.1", "node", "Mozilla/5.0", "WhatsApp/2.25.23.80 A", "\xff\x00",
		"Dalvik/2.1.0 (Linux; U; Android 14; SM-A155M Build/UP1A.231005.007)",
		strings.Replace(chrome, "Chrome/", "HeadlessChrome/", 1),
		strings.Replace(chrome, "like Gecko", "like Gecko; Vestibulando", 1),
		android + " (compatible; Vestibulando/2.1)",
		android + " VestibulandoBot/2.1",
		chrome + " vestibulando_bot",
		chrome + " Vestibulando Crawler",
		chrome + " VestibulandoSpider/3",
		chrome + " Vestibulando-Uptime/3",
		chrome + " (+https://vestibulando.example)",
		chrome + " (contato@vestibulando.example)",
		chrome + " example.com.br",
		chrome + " Google-Vestibulando",
	} {
		require.True(t, robots.Is(agent), agent)
	}
}

func TestOnlyTheStartOfALongAgentIsRead(t *testing.T) {
	t.Parallel()
	require.False(t, robots.Is(chrome+strings.Repeat(" x", 1<<19)+" crawler"))
}

func BenchmarkIs(b *testing.B) {
	agent := webView("SM-A155M") + " [FB_IAB/FB4A;FBAV/528.0.0.51.74;IABMV/1;]"
	for b.Loop() {
		robots.Is(agent)
	}
}

"""The common words of operations, in English and Chinese. No outcome is named here."""

# Each line is one meaning, and a word may have several. `_` joins the words of a phrase.
# An indented line continues the one before it.
# Chinese is written in Simplified characters, with the usage of both the mainland and Taiwan.
MEANINGS = """
create make new add provision set_up spin_up stand_up bring_up open need 创建 建立 新建 新增 添加
    增加 加上 开通 申请 搭建 建 加 开
delete remove drop destroy tear_down get_rid wipe erase purge kill retire clean decommission 删除
    删 移除 销毁 清除 清理 去掉 拿掉 干掉 砍 拆 下线 回收
change update set edit modify patch configure adjust tweak 编辑 修改 更改 变更 更新 设置 设定 调整
    改 调 设
increase raise grow expand bump enlarge extend resize bigger larger more double 扩容 扩充 扩大 扩展
    提高 加大 调大 调高 增大
scale replica copy instance shrink 副本 扩容 缩容 扩展 缩减 缩 实例
autoscale autoscaler hpa automatically 自动 伸缩 扩缩
release deploy ship roll_out rollout launch go_live upgrade version image 发布 部署 上线 发版 升级
    版本 推出 上版 版
roll_back rollback revert undo previous earlier revision back 回滚 回退 退回 撤回 还原 上一 旧版
restart reboot bounce recycle reload kick 重启 重新启动 重开
pause suspend hold freeze halt stop 暂停 停止 冻结 挂起 停
abort cancel stop call_off abandon 终止 中止 取消 放弃 撤
enable turn_on switch_on activate 启用 开启 打开
disable turn_off switch_off deactivate off 禁用 停用 关闭 关掉 关
switch cutover cut_over flip swap failover fail_over promote 切换 切到 切
promote graduate full 全量 晋升 提升 转正
move migrate shift transfer 迁移 转移 搬 移
copy clone duplicate replicate mirror 复制 拷贝 克隆
observe read get show list check look inspect wait watch see 查看 查询 检查 列出 等待 看 查 等
search find grep look_for 搜索 搜寻 查找 搜 找
run execute job script command task 运行 执行 任务 脚本 命令 跑
compute calculate sum 计算 算
apply manifest yaml install 应用 套用 清单 安装
deployment app application service workload 应用 服务 工作负载
pod container 容器
evict drain empty evacuate 驱逐 排空 腾空
node machine server host worker vm 节点 机器 主机 服务器
cordon unschedulable schedule taint 调度 封锁
cluster kubernetes k8s control_plane 集群 丛集 控制面 控制平面
namespace ns tenant team 命名空间 名称空间 租户 团队
environment env preview sandbox 环境 预览 沙箱
variable env 变量 变数
config configuration configmap setting 配置 设定 组态 参数
flag feature toggle 开关 功能 特性 旗标
canary gradual percent 灰度 金丝雀 百分比
blue green colour color 蓝 绿
traffic request rps qps 流量 请求
limit throttle cap rate 限制 限流 限速 上限
quota allowance 配额 额度
memory ram oom oomkilled cpu core resource size 内存 记忆体 资源 核
disk volume pvc claim storage space size 磁盘 磁碟 硬盘 硬碟 存储 储存 卷 容量
bucket s3 object_storage blob 桶 对象存储 物件储存
unused orphan stale leftover idle unattached 闲置 没用 未使用 无用
backup back_up dump snapshot 备份 快照
restore recover bring_back 恢复 还原 复原 回复
database db pg postgres postgresql mysql sql table 数据库 资料库 库
schema migration ddl 迁移 表结构
primary standby replica 主库 从库 备库 主从 主备
cache redis memcached 缓存 快取
flush clear purge invalidate empty bust 清空 清除 刷新 清
queue topic kafka broker message 队列 伫列 主题 消息 讯息
consumer offset replay rewind reprocess 消费 位点 偏移 重放
retry resend redrive requeue again 重试 重发 重送 重新
index elasticsearch opensearch reindex 索引
access permission right role rbac privilege admin editor viewer 权限 授权 角色 访问 存取 管理员
grant give allow let permit 授予 允许 放行 开放 给 让
revoke take_away withdraw offboard 撤销 收回 吊销 取消
audit review who 审计 稽核 谁
account serviceaccount identity 账号 帐号 账户 帐户
emergency urgent 紧急
secret password credential token key 密钥 金钥 密码 凭据 令牌 机密
rotate regenerate replace renew refresh 轮换 轮替 更换 换
renew expire expiry 续期 续签 过期 到期 展延
certificate cert tls ssl https 证书 凭证
encrypt encryption mtls tls 加密
sign signature 签名 签章 签署
scan vulnerability vulnerable cve security 扫描 漏洞 弱点 安全
image docker registry 镜像 映像
build compile 构建 建置 编译 打包
dependency package library licence license 依赖 相依 套件 物料
network firewall connect reach talk port 网络 网路 防火墙 连接 连线 端口 连 埠
block ban deny blacklist blocklist isolate quarantine cut_off 封锁 封禁 屏蔽 隔离 阻挡 拦截 断网
    黑名单 封 挡
ip address cidr subnet 地址 位址 网段
dns domain record hostname host cname 域名 网域 解析
expose ingress route public internet outside 暴露 公开 对外 外网 公网 入口 路由
region zone datacenter 区域 机房 地域
schedule cron cronjob nightly daily hourly weekly every periodic 定时 排程 定期 每天 每晚 每周
    每小时
alert alarm warn page 告警 警报 报警 警示
silence mute snooze quiet suppress 静默 静音 屏蔽
dashboard graph chart grafana panel 仪表板 仪表盘 看板 面板 图表
metric prometheus latency monitor p99 error_rate 指标 监控 延迟 错误率
log logging 日志 纪录
level verbose debug 级别 等级
health probe liveness readiness 健康 探针 探测
availability available uptime slo objective 可用
test verify validate 测试 验证 测
load stress benchmark 压力 压测 负载 并发
ticket issue jira bug 工单 问题单 单
incident outage on_call oncall page 故障 事故 值班
notify tell announce post message chat slack channel inform ping 通知 告诉 公告 频道 群
status 状态
maintenance downtime 维护 维修 停机
hibernate sleep zero shut_down 休眠 关机
pull_request pr merge_request mr branch 合并请求 分支
commit git repository repo 提交 仓库 代码 程式码
note changelog summary summarise summarize 说明 摘要 总结
cost spend spent bill money expense price how_much 成本 费用 账单 帐单 花费 钱
report 报告 报表
model inference llm ml 模型 推理 推论
label annotation annotate field 标签 注解 字段 栏位
sync synchronise synchronize 同步
"""

FILLER = """
a an the of to for in on at by with from into as and or it its this that these those them they
i we you me my our us your their his her he she is are was were be been being am do does did has
have had can could would should will shall may might please pls kindly want like just now also so
some any all one there here what which when if than then but about up out over s t ll re ve d m
not no don cannot must again everything thanks thank hi hello hey ok okay right_now right_away asap
today first
请 帮我 帮忙 麻烦 一下 把 将 的 了 吧 吗 呢 在 到 为 和 与 个 一个 这个 那个 我们 我 你 是 谢谢 先
马上 立刻 现在 赶紧 可以 它
"""

# A Traditional character, then its Simplified form. One that is missing only matches itself.
_PAIRS = """
並并 佇伫 佈布 併并 來来 係系 個个 們们 側侧 偵侦 備备 傳传 僅仅 價价 儀仪 優优 儲储 內内 兩两 冊册
凍冻 刪删 別别 則则 剛刚 創创 劃划 動动 務务 匯汇 區区 協协 參参 員员 問问 啟启 單单 嗎吗 嚴严 國国
圍围 圖图 團团 執执 報报 場场 塊块 壓压 壞坏 夠够 實实 審审 寫写 寬宽 將将 專专 尋寻 對对 導导 層层
帳帐 帶带 幫帮 幹干 幾几 庫库 廢废 廣广 張张 強强 彈弹 後后 徑径 從从 復复 態态 憑凭 憶忆 應应 戶户
掃扫 掛挂 採采 換换 損损 擇择 擊击 擋挡 據据 擴扩 攔拦 敗败 數数 斷断 於于 時时 晉晋 暫暂 書书 會会
條条 棄弃 業业 構构 標标 樣样 機机 檔档 檢检 欄栏 權权 歷历 歸归 殺杀 毀毁 沒没 況况 減减 測测 準准
滾滚 滿满 漲涨 潰溃 濾滤 災灾 為为 無无 煩烦 熱热 狀状 獨独 獲获 現现 環环 產产 畫画 異异 當当 發发
監监 盤盘 確确 碼码 礎础 稱称 穩稳 節节 範范 簡简 簽签 籤签 紀纪 約约 紅红 級级 細细 終终 組组 結结
絕绝 絡络 給给 統统 經经 綁绑 綠绿 維维 網网 緊紧 緒绪 線线 編编 緩缓 縮缩 總总 繼继 續续 聯联 職职
脫脱 腳脚 臨临 與与 舊旧 萬万 蓋盖 藍蓝 處处 虛虚 號号 衝冲 補补 裝装 裡里 製制 複复 見见 規规 視视
覽览 觀观 觸触 訂订 計计 訊讯 訓训 記记 訪访 設设 許许 訴诉 診诊 註注 評评 詢询 試试 話话 該该 詳详
誌志 認认 語语 誤误 說说 誰谁 調调 請请 論论 謝谢 證证 識识 譯译 議议 護护 讀读 變变 讓让 負负 責责
費费 資资 賬账 質质 賴赖 蹤踪 軟软 較较 載载 輪轮 輸输 轉转 辦办 這这 連连 週周 進进 運运 過过 達达
遞递 遠远 適适 遲迟 遷迁 選选 還还 邊边 郵邮 釋释 針针 銷销 錄录 錢钱 錯错 鍵键 鎖锁 鏈链 鏡镜 鐘钟
鑰钥 長长 門门 閉闭 開开 閒闲 間间 閘闸 閱阅 關关 隊队 階阶 際际 隨随 險险 隱隐 雙双 離离 難难 雲云
電电 靜静 響响 頁页 項项 順顺 須须 預预 頻频 題题 額额 類类 顯显 風风 餘余 驅驱 騰腾 驗验 體体 麼么
點点 叢丛 絲丝 煙烟 佔占 夥伙 隻只 臺台 慮虑 擬拟 氣气 聽听 讚赞 購购 釘钉 頭头 輯辑 貼贴 燬毁 啓启
貝贝 羣群 覆复 牆墙 倉仓 爲为 馬马 趕赶 東东 裏里 種种 繞绕
""".split()  # noqa: SIM905
SIMPLIFIED = str.maketrans({pair[0]: pair[1] for pair in _PAIRS})

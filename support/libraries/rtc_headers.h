// SPDX-License-Identifier: MIT-0
// The support headers that this port's run-time sources include, for "rtc.h" to give to hipRTC.
// Each is HIPSHIFT_RTC_HEADER(name, text). hipshift writes the list.

<!-- FreePatentsOnline: one document. Written from others' descriptions of the page, with no sample of it. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    xmlns:p="urn:patentsys"
    xmlns:re="http://exslt.org/regular-expressions"
    xmlns:str="http://exslt.org/strings"
    xmlns:func="http://exslt.org/functions" extension-element-prefixes="func"
    exclude-result-prefixes="p re str">
  <xsl:import href="shared/common.xsl"/>

  <xsl:key name="field" match="*[contains(@class, 'disp_elm_text')]"
           use="normalize-space(preceding-sibling::*[contains(@class, 'disp_elm_title')][1])"/>

  <xsl:template match="/html[.//*[contains(@class, 'disp_elm_title')][normalize-space() = 'Title:']]">
    <!-- The number stands under the title with no label, as in "United States Patent Application 20170180741". -->
    <xsl:variable name="heading" select="p:clean((key('field', '') | key('field', 'Document Type and Number:'))
                                         [contains(., 'Patent ')])"/>
    <xsl:variable name="number" select="re:match($heading, 'Patent (?:Application )?([A-Z/]*[0-9][0-9A-Z/,]*)')[2]"/>
    <page>
      <patent>
        <number><xsl:value-of select="$number"/></number>
        <title><xsl:value-of select="key('field', 'Title:')"/></title>
        <abstract><xsl:value-of select="p:lines(key('field', 'Abstract:'))"/></abstract>
        <claims><xsl:value-of select="p:lines(key('field', 'Claims:'))"/></claims>
        <xsl:if test="$descriptions">
          <description><xsl:value-of select="p:lines(key('field', 'Description:'))"/></description>
        </xsl:if>
        <published><xsl:value-of select="p:date(key('field', 'Publication Date:'))"/></published>
        <filed><xsl:value-of select="p:date(key('field', 'Filing Date:'))"/></filed>
        <application><xsl:value-of select="key('field', 'Application Number:')"/></application>
        <xsl:for-each select="p:names(key('field', 'Assignee:'))">
          <assignee><xsl:value-of select="."/></assignee>
        </xsl:for-each>
        <xsl:for-each select="p:names(key('field', 'Inventors:'))">
          <inventor><xsl:value-of select="p:person(., ',')"/></inventor>
        </xsl:for-each>
        <xsl:for-each select="p:codes(key('field', 'International Classes:'))">
          <ipc><xsl:value-of select="."/></ipc>
        </xsl:for-each>
        <xsl:for-each select="(key('field', 'US Patent References:') | key('field', 'Foreign References:'))//tr/td[1]">
          <cited><xsl:value-of select="."/></cited>
        </xsl:for-each>
      </patent>
    </page>
  </xsl:template>

  <!-- Each name ends with its line or with its town in brackets. -->
  <func:function name="p:names">
    <xsl:param name="field"/>
    <func:result select="str:tokenize(re:replace(p:lines($field), '\([^()]*,[^()]*\)[,;]?', 'g', '&#10;'), '&#10;')"/>
  </func:function>

  <!-- The site is American: 03/04/2014 is in March. -->
  <func:function name="p:date">
    <xsl:param name="text"/>
    <func:result select="re:replace(p:clean($text), '^([0-9]+)/([0-9]+)/([0-9]{4})$', '', '\3-\1-\2')"/>
  </func:function>
</xsl:stylesheet>

<!-- FreePatentsOnline: a page of results. The text under a title is cut short, so it is no abstract. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    xmlns:p="urn:patentsys"
    xmlns:re="http://exslt.org/regular-expressions"
    exclude-result-prefixes="p re">
  <xsl:import href="shared/common.xsl"/>

  <xsl:template match="/html[contains(body, 'returned no results')]">
    <page><total>0</total></page>
  </xsl:template>

  <xsl:template match="/html[.//table[contains(@class, 'listing_table')]//tr[td[3]//a]]" priority="1">
    <page>
      <total><xsl:value-of select="re:match(p:clean(body), 'Matches [0-9,]+ - [0-9,]+ out of ([0-9,]+)')[2]"/></total>
      <next><xsl:value-of select=".//a[normalize-space() = '>']/@href"/></next>
      <xsl:for-each select=".//table[contains(@class, 'listing_table')]//tr[td[3]//a]">
        <link href="{td[3]//a/@href}" number="{td[2]}"><xsl:value-of select="td[3]//a"/></link>
        <patent>
          <number><xsl:value-of select="td[2]"/></number>
          <title><xsl:value-of select="td[3]//a"/></title>
        </patent>
      </xsl:for-each>
    </page>
  </xsl:template>
</xsl:stylesheet>
